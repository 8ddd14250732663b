/* Columns count from 1 in the file, as they do for users. */
#include "learn/source_json.h"

#include <string.h>

static const char *const LAYOUTS[] = {[CKN_ARRANGEMENT_UNSAID] = "rows",
                                      [CKN_IN_ROWS] = "rows",
                                      [CKN_IN_COLUMNS] = "columns",
                                      [CKN_CHANNELS_FIRST] = "channels-first"};

static json_t *label_json(int label)
{
    if (label == CKN_NO_LABELS)
        return json_null();
    return label == CKN_LAST_CELL ? json_string("last") : json_integer(label + 1);
}

static json_t *table_json(const ckn_table_form *table)
{
    json_t *order = table->order ? json_array() : json_null();
    for (int i = 0; table->order && i < table->samples; i++)
        json_array_append_new(order, json_integer(table->order[i] + 1));

    json_t *headings = table->headings ? json_array() : json_null();
    for (int c = 0; table->headings && c < table->widest; c++)
        if (json_array_append_new(headings, json_string(table->headings[c])) != 0) {
            json_decref(headings);
            headings = NULL;
        }

    return json_pack("{si si so sb so so}", "narrowest", table->narrowest, "widest", table->widest,
                     "label", label_json(table->label), "declared", table->declared, "samples",
                     order, "headings", headings);
}

json_t *ckn_source_json(ckn_ctx *ctx, const ckn_source *source)
{
    const bool arrays = source->kind == CKN_SOURCE_UNKNOWN;
    if (arrays && !source->label_type && source->arrangement == CKN_ARRANGEMENT_UNSAID)
        return json_null();

    json_t *table = source->kind == CKN_SOURCE_TABLE ? table_json(&source->table) : json_null();
    json_t *header =
        source->header == CKN_UNSAID ? json_null() : json_boolean(source->header == CKN_SAID_YES);
    json_t *object =
        json_pack("{ss so si so ss? ss? sb ss?}", "layout", LAYOUTS[source->arrangement], "header",
                  header, "values", source->values, "table", table, "columns", source->columns,
                  "drop", source->drop, "arrays", arrays, "label_type", source->label_type);
    if (!object)
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "a heading or the choice of columns is not UTF-8 text; rename it, or give numbers");
    return object;
}

/* -1 for anything but a column of the table. */
static int column_in(const json_t *number, const ckn_table_form *table)
{
    const json_int_t value = json_integer_value(number);
    return value >= 1 && value <= table->widest ? (int)value - 1 : -1;
}

static bool read_order(ckn_ctx *ctx, const json_t *list, ckn_table_form *table)
{
    table->samples = table->widest - (table->label != CKN_NO_LABELS);
    if (!json_is_array(list))
        return true;
    if (json_array_size(list) > (size_t)table->samples)
        return false;

    table->samples = (int)json_array_size(list);
    int *order = CKN_NEW(ctx, int, table->samples);
    bool *taken = CKN_NEW(ctx, bool, table->widest);
    for (int i = 0; taken && i < table->samples; i++) {
        order[i] = column_in(json_array_get(list, (size_t)i), table);
        if (order[i] < 0 || order[i] == table->label || taken[order[i]])
            return false;
        taken[order[i]] = true;
    }
    table->order = order;
    return true;
}

static bool read_headings(ckn_ctx *ctx, const json_t *list, ckn_table_form *table)
{
    if (!json_is_array(list))
        return true;
    if (json_array_size(list) != (size_t)table->widest)
        return false;

    const char **headings = CKN_NEW(ctx, const char *, table->widest);
    for (int c = 0; headings && c < table->widest; c++) {
        headings[c] = json_string_value(json_array_get(list, (size_t)c));
        if (!headings[c])
            return false;
    }
    table->headings = headings;
    return true;
}

static bool read_table(ckn_ctx *ctx, json_t *object, ckn_table_form *table)
{
    json_t *label = NULL;
    json_t *order = NULL;
    json_t *headings = NULL;
    if (json_unpack(object, "{si si so so so}", "narrowest", &table->narrowest, "widest",
                    &table->widest, "label", &label, "samples", &order, "headings",
                    &headings) != 0 ||
        table->narrowest < 1 || table->narrowest > table->widest)
        return false;

    table->declared = json_is_true(json_object_get(object, "declared"));
    table->label = json_is_string(label) ? CKN_LAST_CELL : CKN_NO_LABELS;
    if (json_is_integer(label) && column_in(label, table) < 0)
        return false;
    if (json_is_integer(label))
        table->label = column_in(label, table);
    return read_order(ctx, order, table) && read_headings(ctx, headings, table);
}

bool ckn_source_from_json(ckn_ctx *ctx, json_t *object, ckn_source *source)
{
    const char *layout = NULL;
    json_t *table = NULL;
    if (json_unpack(object, "{ss si so}", "layout", &layout, "values", &source->values, "table",
                    &table) != 0 ||
        source->values < 0)
        return false;

    for (ckn_arrangement known = CKN_IN_ROWS; known <= CKN_CHANNELS_FIRST; known++)
        if (strcmp(layout, LAYOUTS[known]) == 0)
            source->arrangement = known;
    const json_t *header = json_object_get(object, "header");
    if (json_is_boolean(header))
        source->header = json_is_true(header) ? CKN_SAID_YES : CKN_SAID_NO;

    source->columns = json_string_value(json_object_get(object, "columns"));
    source->drop = json_string_value(json_object_get(object, "drop"));
    source->label_type = json_string_value(json_object_get(object, "label_type"));
    source->kind = json_is_object(table) ? CKN_SOURCE_TABLE : CKN_SOURCE_SIGNALS;
    if (json_is_true(json_object_get(object, "arrays")))
        source->kind = CKN_SOURCE_UNKNOWN;
    return source->arrangement != CKN_ARRANGEMENT_UNSAID &&
           (source->kind != CKN_SOURCE_TABLE || read_table(ctx, table, &source->table));
}
