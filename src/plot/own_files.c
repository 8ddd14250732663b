#include "plot/own_files.h"

#include "base/checksum.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* Empty unless the path is a regular file. */
static ckn_bytes old_contents(ckn_ctx *ctx, const char *path)
{
    struct stat status;
    const bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return regular ? ckn_file_read(ctx, path) : (ckn_bytes){"", 0};
}

void ckn_spare_document(ckn_ctx *ctx, const char *path)
{
    static const char START[] = "% GNUPLOT: LaTeX picture";
    const ckn_bytes old = old_contents(ctx, path);
    if (old.size > 0 &&
        (strncmp(old.data, START, strlen(START)) != 0 || strstr(old.data, "\\begin{document}")))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "%s is not a plot and would be overwritten; give the plot another name, or delete "
                 "that file first",
                 path);
}

/* The script under a first line with the checksums of itself and its data. */
static ckn_bytes sealed(ckn_ctx *ctx, ckn_bytes script, ckn_bytes data)
{
    ckn_text text = ckn_text_new(ctx);
    ckn_text_add(
        &text, "# Checksums of this script and its data, unedited: %016" PRIx64 " %016" PRIx64 "\n",
        ckn_checksum(script.data, script.size), ckn_checksum(data.data, data.size));
    ckn_text_append(&text, script.data, script.size);
    return ckn_text_bytes(&text);
}

void ckn_save_script(ckn_ctx *ctx, const ckn_figure *figure, const char *picture)
{
    const ckn_bytes data = ckn_figure_data(ctx, figure);
    const ckn_bytes script =
        ckn_figure_script(ctx, figure, ckn_picture_of(ctx, picture), ckn_picture_name(picture));
    ckn_file_write(ctx, ckn_picture_beside(ctx, picture, CKN_DATA_ENDING), data);
    ckn_file_write(ctx, ckn_picture_beside(ctx, picture, ".gp"), sealed(ctx, script, data));
}

void ckn_spare_edits(ckn_ctx *ctx, const char *picture)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const char *script_path = ckn_picture_beside(ctx, picture, ".gp");
    const char *data_path = ckn_picture_beside(ctx, picture, CKN_DATA_ENDING);
    const ckn_bytes script = old_contents(ctx, script_path);
    const ckn_bytes data = old_contents(ctx, data_path);

    const size_t seal = strcspn(script.data, "\n") + (strchr(script.data, '\n') != NULL);
    const ckn_bytes body = {script.data + seal, script.size - seal};
    const bool unedited = strcmp(sealed(ctx, body, data).data, script.data) == 0;
    if (script.size + data.size > 0 && !unedited)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "%s and %s are not as a plot left them, and would be overwritten; give the plot "
                 "another name, or delete both first",
                 script_path, data_path);
    ckn_scope_end(ctx, scope);
}
