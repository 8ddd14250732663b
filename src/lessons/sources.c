/* Where lessons come from: the build, or a file. */
#include "lessons/assets.h"
#include "lessons/html.h"

void ckn_lessons_check_build(ckn_ctx *ctx)
{
    if (*ckn_lessons_missing)
        ckn_fail(ctx, CKN_ERR_IO,
                 "this build cannot make lessons, because it was made without %s; install what is "
                 "missing and build again",
                 ckn_lessons_missing);
}

ckn_lesson ckn_lesson_read(ckn_ctx *ctx, const char *path, const char *encoding)
{
    static const char ORDER_MARK[] = "\xEF\xBB\xBF";
    const char *decoded = ckn_decode_text(ctx, path, ckn_file_read(ctx, path), encoding);
    if (!decoded)
        return (ckn_lesson){path, {"", 0}};

    /* Every line comes to end in one line feed, and Markdown's marks to have a plain blank. */
    ckn_text text = ckn_text_new(ctx);
    const char *line = decoded + (ckn_starts(decoded, ORDER_MARK) ? strlen(ORDER_MARK) : 0);
    while (*line) {
        const size_t marks = strspn(line, " #>-*+.0123456789");
        if (marks > 0 && ckn_starts(line + marks, CKN_HARD_BLANK)) {
            ckn_text_add(&text, "%.*s ", (int)marks, line);
            line += marks + strlen(CKN_HARD_BLANK);
        }

        const size_t size = strcspn(line, "\r\n");
        ckn_text_add(&text, "%.*s\n", (int)size, line);
        line += size + (ckn_starts(line + size, "\r\n") ? 2 : line[size] != '\0');
    }
    return (ckn_lesson){path, ckn_text_bytes(&text)};
}
