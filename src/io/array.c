/* Arrays of numbers, in and out. */
#include "io/reader.h"

#include <string.h>

static ckn_array read_array(ckn_ctx *ctx, const char *path, const char *encoding, double count)
{
    const ckn_bytes bytes = ckn_file_read(ctx, path);
    if (ckn_is_npy(bytes))
        return ckn_npy_decode(&(ckn_reader){.ctx = ctx, .name = path, .numbers_only = true}, bytes);

    ckn_reader reader = ckn_reader_new(
        ctx, path, (ckn_load_options){.encoding = encoding, .labels = CKN_LABELS_NONE});
    reader.numbers_only = true;
    reader.expected_values = count;
    const ckn_mat table = ckn_signals_mat(ckn_reader_run(&reader, bytes).signals);
    if (reader.empty_last_column && table.rows * (table.cols + 1.0) == count)
        ckn_reject(&reader, 0, "the last column is empty; fill it in, with 0 where that is meant");
    if (!table.data)
        return (ckn_array){0};
    return (ckn_array){2,
                       {table.rows, table.cols},
                       table.data,
                       ckn_text_rounding(ctx, reader.printing, table.data, ckn_mat_size(table))};
}

ckn_array ckn_array_read(ckn_ctx *ctx, const char *path)
{
    return ckn_array_read_expecting(ctx, path, NULL, 0);
}

ckn_array ckn_array_read_expecting(ckn_ctx *ctx, const char *path, const char *encoding,
                                   double count)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_array array = read_array(ctx, path, encoding, count);
    const int size = ckn_count(ctx, ckn_array_size(array));

    const ckn_scope results = ckn_scope_begin(ctx);
    array.data = ckn_mat_copy(ctx, (ckn_mat){1, size, array.data}).data;
    if (array.rounding)
        array.rounding = ckn_mat_copy(ctx, (ckn_mat){1, size, array.rounding}).data;
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? array : (ckn_array){0};
}

void ckn_array_path_check(ckn_ctx *ctx, const char *path)
{
    const bool device = strncmp(path, "/dev/", strlen("/dev/")) == 0 && !strchr(path, '.');
    if (!ckn_path_ends(path, ".npy") && !ckn_path_ends(path, ".csv") && !device)
        ckn_fail(ctx, CKN_ERR_INPUT, "the format of '%s' is unknown; end the name in .csv or .npy",
                 path);
}

ckn_bytes ckn_array_csv(ckn_ctx *ctx, ckn_array array)
{
    ckn_text text = ckn_text_new(ctx);
    const int size = ckn_count(ctx, ckn_array_size(array));
    for (int i = 0; i < size && ckn_ok(ctx); i++) {
        ckn_text_add_exact(&text, array.data[i]);
        ckn_text_append(&text, (i + 1) % array.shape[array.axes - 1] ? "," : "\n", 1);
    }
    return ckn_text_bytes(&text);
}

void ckn_array_write(ckn_ctx *ctx, const char *path, ckn_array array)
{
    if (!ckn_given(ctx, path, "path") ||
        !ckn_given(ctx, array.axes >= 1 && array.axes <= CKN_MAX_AXES ? array.data : NULL, "array"))
        return;
    ckn_array_path_check(ctx, path);
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_file_write(ctx, path,
                   (ckn_path_ends(path, ".npy") ? ckn_npy_encode : ckn_array_csv)(ctx, array));
    ckn_scope_end(ctx, scope);
}
