/* Reads a table like an earlier one. It matches that one by its headings, or has its width, or
 * lacks just its labels. */
#include "io/table.h"

#include <limits.h>
#include <string.h>

/* 0, 1, 2 or V1, V2, V3 go with the place, and say nothing of what a column holds. */
static bool are_numbered(const char *const *headings, int count)
{
    const size_t prefix = strcspn(headings[0], "0123456789");
    int first = 0;
    bool numbered = ckn_parse_int(headings[0] + prefix, &first) && first <= 1;
    for (int c = 1; numbered && c < count; c++) {
        int number = 0;
        numbered = strncmp(headings[c], headings[0], prefix) == 0 &&
                   ckn_parse_int(headings[c] + prefix, &number) && number - c == first;
    }
    return numbered;
}

/* For each earlier column, the one here with its heading, or -1. NULL unless both files have
 * headings and some sample's is in both. */
static const int *match_headings(const ckn_sheet *sheet, const ckn_table_form *table)
{
    const ckn_words own = ckn_texts_of(sheet->ctx, sheet->headings);
    if (own.count == 0 || !table->headings ||
        (are_numbered(table->headings, table->widest) &&
         are_numbered(own.items + sheet->index, own.count - sheet->index)))
        return NULL;

    int *matches = CKN_NEW(sheet->ctx, int, table->widest);
    for (int c = 0; matches && c < table->widest; c++)
        matches[c] = ckn_find_text(sheet->headings, table->headings[c], ckn_max(c - 1, 0));

    bool shared = false;
    for (int i = 0; matches && i < table->samples; i++)
        shared |= matches[ckn_sample_column(table, i)] >= 0;
    return shared ? matches : NULL;
}

static void refuse_headings(const ckn_sheet *sheet, const char *heading, const char *whose)
{
    ckn_advise(sheet->ctx, CKN_SETTING_COLUMNS, "");
    ckn_reject(sheet->reader, 0,
               "the column '%.40s' is only in %s file; give both the same headings, or list the "
               "samples in their order",
               heading, whose);
}

/* Takes the earlier samples in their order. A numbered series may end sooner or later if it is
 * resampled. Other columns have no part in the signals. */
static void order_by_headings(ckn_sheet *sheet, const ckn_table_form *table, const int *matches)
{
    ckn_columns order = {0, CKN_NEW(sheet->ctx, int, (double)table->samples + sheet->widest)};
    bool *known = CKN_NEW(sheet->ctx, bool, sheet->widest);
    if (!known)
        return;

    const char *lacking = NULL;
    bool any_length = sheet->options->resample > 0;
    for (int i = 0; i < table->samples; i++) {
        const int match = matches[ckn_sample_column(table, i)];
        if (match < 0 || (sheet->left_out[match] && sheet->options->drop) ||
            match == sheet->label) {
            lacking = table->headings[ckn_sample_column(table, i)];
            continue;
        }
        any_length &= !lacking && ckn_in_series(sheet, match);
        sheet->left_out[match] = false; /* even if it is headed as an id */
        order.items[order.count++] = match;
    }
    if (lacking && !(any_length && order.count > 0))
        refuse_headings(sheet, lacking, "the earlier");

    for (int c = 0; c < table->widest; c++)
        if (matches[c] >= 0)
            known[matches[c]] = true;
    for (int c = 0; c < sheet->widest && ckn_ok(sheet->ctx); c++) {
        if (known[c] || sheet->left_out[c] || c == sheet->label || !ckn_in_series(sheet, c))
            continue;
        if (!any_length || lacking || c < order.items[order.count - 1])
            refuse_headings(sheet, sheet->headings.fields[c].text, "this");
        order.items[order.count++] = c;
    }

    sheet->index &= sheet->left_out[0];
    sheet->samples = order;
    sheet->vouched = true;
}

/* Takes the earlier choice of samples, unless only they are here. */
static void order_by_position(ckn_sheet *sheet, const ckn_table_form *table)
{
    const ckn_columns others = ckn_sample_columns(sheet);
    const int earlier_count = table->widest - (table->label != CKN_NO_LABELS);
    if (others.count != earlier_count && others.count != table->samples) {
        ckn_advise(sheet->ctx, CKN_SETTING_DROP, "");
        ckn_advise(sheet->ctx, CKN_SETTING_COLUMNS, "");
        ckn_reject(sheet->reader, 0,
                   "the training file had %d columns beside the labels, of which %d held samples, "
                   "and this one has %d; say which to leave out, or which to take",
                   earlier_count, table->samples, others.count);
    }

    int *order = CKN_NEW(sheet->ctx, int, table->samples);
    if (!order || others.count != earlier_count)
        return;
    for (int i = 0; i < table->samples; i++) {
        const int earlier = table->order[i];
        order[i] = others.items[earlier - (table->label >= 0 && earlier > table->label)];
    }
    sheet->samples = (ckn_columns){table->samples, order};
    sheet->vouched = true;
}

static int count_known(ckn_ctx *ctx, ckn_row fields, ckn_words classes)
{
    int known = 0;
    for (int i = 0; i < fields.count; i++) {
        const ckn_field field = fields.fields[i];
        known += ckn_class_of(classes,
                              field.text ? field.text : ckn_format(ctx, "%.17g", field.value)) >= 0;
    }
    return known;
}

/* Words, or several of the earlier classes and nothing else. */
static bool holds_classes(const ckn_sheet *sheet, int column, ckn_words classes)
{
    ckn_ctx *ctx = sheet->ctx;
    const ckn_row fields = ckn_column_of(ctx, sheet->grid, column);
    return ckn_mostly_words(fields) || (count_known(ctx, fields, classes) == fields.count &&
                                        ckn_count_distinct(ctx, fields) > 1);
}

static int ask_for_labels(const ckn_sheet *sheet, int place, const char *cause)
{
    ckn_advise_labels(sheet, place);
    if (!sheet->options->needs_labels)
        ckn_advise_labels(sheet, CKN_NO_LABELS);
    ckn_advise_drop(sheet, place);
    ckn_reject(sheet->reader, 0,
               "%s, so it is unclear whether %s holds the labels; say where they are, if any",
               cause, ckn_column_text(sheet, place));
    return CKN_NO_LABELS;
}

/* The width alone would take row numbers for labels, or the first samples of longer signals. */
static int doubt_labels(const ckn_sheet *sheet, int place, ckn_words classes)
{
    const ckn_row fields = ckn_column_of(sheet->ctx, sheet->grid, place);
    const int known = count_known(sheet->ctx, fields, classes);
    const double start = ckn_field_at(fields, 0).value;
    bool numbered = fields.count > 2 && (start == 0 || start == 1);
    for (int i = 0; i < fields.count; i++)
        numbered &= fields.fields[i].value == start + i;

    if (numbered && known < fields.count)
        return ask_for_labels(sheet, place, "a column numbers the rows");
    if (classes.count > 0 && !ckn_mostly_words(fields) && 2 * known <= fields.count)
        return ask_for_labels(sheet, place,
                              "many rows would have a class that the training file lacks");
    return place;
}

/* The earlier table. For other sources it is the usual one, with the labels first. */
static ckn_table_form expected_form(const ckn_sheet *sheet, const ckn_source *like)
{
    if (like->kind == CKN_SOURCE_TABLE && like->table.label != CKN_NO_LABELS &&
        !like->table.declared && like->arrangement == sheet->reader->source.arrangement)
        return like->table;
    return (ckn_table_form){
        .narrowest = like->values + 1, .widest = like->values + 1, .samples = like->values};
}

/* How many columns the file has more than this width; INT_MAX if its rows vary otherwise. */
static int columns_over(const ckn_sheet *sheet, ckn_table_form form, int width)
{
    const bool same_spread = sheet->widest - sheet->narrowest == form.widest - form.narrowest;
    return same_spread ? sheet->kept.count - width : INT_MAX;
}

static int labels_by_width(const ckn_sheet *sheet, const ckn_source *like, bool inherits)
{
    const ckn_table_form form = expected_form(sheet, like);
    const int width = inherits ? form.widest : form.samples + 1;
    const int over = columns_over(sheet, form, width);
    const bool last =
        form.label == CKN_LAST_CELL || (form.label > 0 && form.label + 1 == form.widest);
    const int place = last                             ? ckn_last_kept(sheet)
                      : form.label < sheet->kept.count ? sheet->kept.items[form.label]
                                                       : sheet->widest - 1;
    const bool classes = holds_classes(sheet, place, like->classes);

    /* The missing column could also be one that the training file had to spare. */
    if (over == -1 && (classes || width == form.samples + 2))
        return ask_for_labels(sheet, place,
                              "the rows are one column narrower than the training file's");
    if (over == -1)
        return CKN_NO_LABELS;

    /* At another length only classes show their place. A test file must have labels, which keep
     * theirs among signals of unequal lengths. Without resampling, the length is refused later. */
    const ckn_load_options *options = sheet->options;
    const bool unequal =
        sheet->narrowest < sheet->widest || (like->values == 0 && form.samples > 0);
    if (over != 0 && !classes && !(options->needs_labels && (unequal || !options->resample)))
        return ask_for_labels(sheet, place, "the rows have another width than the training file's");

    const bool unrecorded = like->kind == CKN_SOURCE_UNKNOWN ||
                            (like->kind == CKN_SOURCE_TABLE && like->table.label == CKN_NO_LABELS);
    if (unrecorded && like->classes.count == 0)
        return ask_for_labels(sheet, place,
                              "the model does not record which column held its targets");
    return doubt_labels(sheet, place, like->classes);
}

static int find_labels(ckn_sheet *sheet, const ckn_source *like, const int *matches, bool inherits)
{
    const ckn_table_form *table = &like->table;
    const int match = matches && table->label >= 0 ? matches[table->label] : -1;
    if (match >= 0 && !sheet->left_out[match])
        return match;

    const int named = ckn_column_headed(sheet, ckn_names_labels);
    if (sheet->grid.declared)
        return ckn_find_labels(sheet);
    if (matches || named >= 0)
        return named;
    if (!sheet->samples.items)
        return labels_by_width(sheet, like, inherits);

    /* The samples are listed. The labels keep their place if that leaves enough of them. */
    const int place = table->label + (table->label >= 0 ? sheet->index : 0);
    const bool spare = like->kind == CKN_SOURCE_TABLE &&
                       table->widest == sheet->widest - sheet->index &&
                       (place < 0 || !sheet->listed[place] || sheet->left_out[place] ||
                        sheet->samples.count > table->samples);
    return spare ? place : ckn_find_labels(sheet);
}

void ckn_match_sheet(ckn_sheet *sheet, const ckn_source *like)
{
    const ckn_load_options *options = sheet->options;
    const ckn_table_form *table = &like->table;
    const bool follows = options->labels != CKN_LABELS_UNSAID;
    const bool chosen = !sheet->reader->transposed && (options->columns || options->drop);
    const bool inherits =
        follows && !chosen && like->arrangement == sheet->reader->source.arrangement;
    const int *matches = match_headings(sheet, table);

    const bool given = ckn_labels_are_given(sheet);
    sheet->label =
        follows && !given ? find_labels(sheet, like, matches, inherits) : ckn_find_labels(sheet);

    /* A choice of labels that was made for the training file takes no sample of the test file. */
    const ckn_table_form form = expected_form(sheet, like);
    const int over = columns_over(sheet, form, form.samples);
    if (options->needs_labels && over == 0 && !sheet->samples.items && !matches &&
        !holds_classes(sheet, sheet->label, like->classes))
        sheet->label = CKN_NO_LABELS;
    sheet->vouched |= given && over == (sheet->label != CKN_NO_LABELS);

    if (matches && !sheet->samples.items)
        order_by_headings(sheet, table, matches);
    else if (inherits && table->order)
        order_by_position(sheet, table);
}
