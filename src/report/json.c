#include "report/json.h"
#include "base/matrix.h"
#include "base/text.h"

#include <math.h>

static void release_json(void *value)
{
    json_decref(value);
}

json_t *ckn_json_adopt(ckn_ctx *ctx, json_t *value)
{
    return ckn_adopt(ctx, value, release_json) ? value : NULL;
}

void ckn_json_set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value ? value : json_null());
}

json_t *ckn_json_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *ckn_json_power_of_ten(double exponent)
{
    const double value = pow(10, exponent);
    return isnormal(value) || exponent == -HUGE_VAL ? json_real(value) : json_null();
}

void ckn_json_set_power(ckn_ctx *ctx, json_t *object, const char *key, double exponent)
{
    ckn_json_set(object, key, ckn_json_power_of_ten(exponent));
    ckn_json_set(object, ckn_format(ctx, "log10_%s", key), ckn_json_real(exponent));
}

json_t *ckn_json_row(ckn_mat values)
{
    json_t *list = json_array();
    for (int i = 0; i < ckn_mat_size(values); i++)
        json_array_append_new(list, ckn_json_real(values.data[i]));
    return list;
}

ckn_mat ckn_array_rows(ckn_array array)
{
    if (!array.data)
        return (ckn_mat){0};

    ckn_mat rows = {1, array.shape[array.axes - 1], array.data};
    for (int axis = 0; axis + 1 < array.axes; axis++)
        rows.rows *= array.shape[axis];
    return rows;
}

/* The shape is that of the axes before the last. */
static json_t *nested(ckn_mat rows, int axes, const int *shape)
{
    if (axes == 0)
        return ckn_json_row(rows);

    json_t *list = json_array();
    for (int i = 0; i < *shape; i++) {
        const int each = rows.rows / *shape;
        json_array_append_new(list,
                              nested(ckn_mat_rows(rows, i * each, each), axes - 1, shape + 1));
    }
    return list;
}

json_t *ckn_json_array(ckn_ctx *ctx, ckn_array array)
{
    const double bytes_per_number = 64;
    const ckn_mat rows = ckn_array_rows(array);
    if (!ckn_fits(ctx, bytes_per_number * ckn_mat_size(rows), "the JSON", "save the array with -o"))
        return NULL;
    return nested(rows, array.axes - 1, array.shape);
}

json_t *ckn_json_records(ckn_ctx *ctx, ckn_mat rows, const char *keys)
{
    const ckn_words names = ckn_split(ctx, keys, ' ');
    json_t *list = json_array();
    for (int i = 0; i < rows.rows; i++) {
        json_t *record = json_object();
        for (int c = 0; c < names.count; c++)
            ckn_json_set(record, names.items[c], ckn_json_real(CKN_AT(rows, i, c)));
        json_array_append_new(list, record);
    }
    return list;
}

json_t *ckn_json_layers(ckn_ctx *ctx, const ckn_arch *arch)
{
    json_t *list = json_array();
    for (int l = 0; l < ckn_arch_depth(arch); l++)
        json_array_append_new(list, json_string(ckn_layer_text(ctx, ckn_arch_layer(arch, l))));
    return list;
}

void ckn_json_sign(ckn_ctx *ctx, json_t *object, const ckn_arch *arch)
{
    ckn_json_set(object, "version", json_string(ckn_version()));
    if (arch && !json_object_get(object, "length"))
        ckn_json_set(object, "length", json_integer(ckn_arch_length(arch)));
    if (arch && !json_object_get(object, "layers"))
        ckn_json_set(object, "layers", ckn_json_layers(ctx, arch));
}
