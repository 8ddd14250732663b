/* Reads a table like an earlier one. It matches that one by its headings, or has its width, or
 * lacks just its labels. */
#include "io/grid.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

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
    const char *const *headings = sheet->headings;
    if (!headings || !table->headings ||
        (are_numbered(table->headings, table->widest) &&
         are_numbered(headings + sheet->index, sheet->widest - sheet->index)))
        return NULL;

    int *matches = CKN_NEW(sheet->reader->ctx, int, table->widest);
    for (int c = 0; matches && c < table->widest; c++) {
        matches[c] = -1;
        for (int step = 0; step < sheet->widest && matches[c] < 0; step++) {
            const int column = ckn_wrap(c - 1 + step, sheet->widest);
            matches[c] = strcasecmp(headings[column], table->headings[c]) == 0 ? column : -1;
        }
    }

    bool shared = false;
    for (int i = 0; matches && i < table->samples; i++)
        shared |= matches[ckn_sample_column(table, i)] >= 0;
    return shared ? matches : NULL;
}

static void refuse_headings(const ckn_sheet *sheet, const char *heading, const char *whose)
{
    ckn_advise(sheet->reader->ctx, CKN_SETTING_COLUMNS, "");
    ckn_reject(sheet->reader, 0,
               "the column '%.40s' is only in %s file; give both the same headings, or list the "
               "samples in their order",
               heading, whose);
}

/* Takes the earlier samples in their order. A numbered series may end sooner or later if it is
 * resampled. Other columns have no part in the signals. */
static void order_by_headings(ckn_sheet *sheet, const ckn_table_form *table, const int *matches)
{
    ckn_reader *reader = sheet->reader;
    int *order = CKN_NEW(reader->ctx, int, (double)table->samples + sheet->widest);
    bool *known = CKN_NEW(reader->ctx, bool, sheet->widest);
    const char *lacking = NULL;
    bool any_length = reader->options.resample > 0;
    int count = 0;
    for (int i = 0; known && i < table->samples; i++) {
        const int match = matches[ckn_sample_column(table, i)];
        if (match < 0 || (sheet->left_out[match] && reader->options.drop) ||
            match == sheet->label) {
            lacking = table->headings[ckn_sample_column(table, i)];
            continue;
        }
        any_length &= !lacking && ckn_in_series(sheet, match);
        sheet->left_out[match] = false; /* even if it is headed as an id */
        order[count++] = match;
    }
    if (lacking && !(any_length && count > 0))
        refuse_headings(sheet, lacking, "the earlier");

    for (int c = 0; known && c < table->widest; c++)
        if (matches[c] >= 0)
            known[matches[c]] = true;
    for (int c = 0; c < sheet->widest && ckn_ok(reader->ctx); c++) {
        if (known[c] || sheet->left_out[c] || c == sheet->label || !ckn_in_series(sheet, c))
            continue;
        if (!any_length || lacking || c < order[count - 1])
            refuse_headings(sheet, sheet->headings[c], "this");
        order[count++] = c;
    }

    sheet->index &= sheet->left_out[0];
    sheet->order = order;
    sheet->listed = count;
    sheet->vouched = true;
}

/* Takes the earlier choice of samples, unless only they are here. */
static void order_by_position(ckn_sheet *sheet, const ckn_table_form *table)
{
    ckn_reader *reader = sheet->reader;
    int count = 0;
    const int *others = ckn_list_free_columns(sheet, &count);
    const int earlier_count = table->widest - (table->label != CKN_NO_LABELS);
    if (count != earlier_count && count != table->samples) {
        ckn_advise(reader->ctx, CKN_SETTING_DROP, "");
        ckn_advise(reader->ctx, CKN_SETTING_COLUMNS, "");
        ckn_reject(reader, 0,
                   "the training file had %d columns beside the labels, of which %d held samples, "
                   "and this one has %d; say which to leave out, or which to take",
                   earlier_count, table->samples, count);
    }

    int *order = CKN_NEW(reader->ctx, int, table->samples);
    if (!order || count != earlier_count)
        return;
    for (int i = 0; i < table->samples; i++)
        order[i] = others[table->order[i] - (table->label >= 0 && table->order[i] > table->label)];
    sheet->order = order;
    sheet->listed = table->samples;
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
    ckn_ctx *ctx = sheet->reader->ctx;
    const ckn_row fields = ckn_column_of(ctx, sheet->grid, column);
    return ckn_mostly_words(fields) || (count_known(ctx, fields, classes) == fields.count &&
                                        ckn_count_distinct(ctx, fields) > 1);
}

static int ask_for_labels(const ckn_sheet *sheet, int place, const char *cause)
{
    ckn_advise_labels(sheet, place);
    if (!sheet->reader->options.needs_labels)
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
    const ckn_row fields = ckn_column_of(sheet->reader->ctx, sheet->grid, place);
    const int known = count_known(sheet->reader->ctx, fields, classes);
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
    return same_spread ? ckn_free_columns(sheet) - width : INT_MAX;
}

static int labels_by_width(const ckn_sheet *sheet, const ckn_source *like, bool inherits)
{
    const ckn_table_form form = expected_form(sheet, like);
    const int width = inherits ? form.widest : form.samples + 1;
    const int over = columns_over(sheet, form, width);
    const bool last =
        form.label == CKN_LAST_CELL || (form.label > 0 && form.label + 1 == form.widest);
    const int place = last ? ckn_last_free_column(sheet) : ckn_free_column(sheet, form.label);
    const bool classes = holds_classes(sheet, place, like->classes);

    /* The missing column could also be one that the training file had to spare. */
    if (over == -1 && (classes || width == form.samples + 2))
        return ask_for_labels(sheet, place,
                              "the rows are one column narrower than the training file's");
    if (over == -1)
        return CKN_NO_LABELS;

    /* At another length only classes show their place. A test file must have labels, which keep
     * theirs among signals of unequal lengths. Without resampling, the length is refused later. */
    const ckn_load_options *options = &sheet->reader->options;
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
    if (!sheet->order)
        return labels_by_width(sheet, like, inherits);

    /* The samples are listed. The labels keep their place if that leaves enough of them. */
    const int place = table->label + (table->label >= 0 ? sheet->index : 0);
    bool spare = like->kind == CKN_SOURCE_TABLE && table->widest == sheet->widest - sheet->index;
    for (int i = 0; i < sheet->listed; i++)
        spare &= sheet->order[i] != place || sheet->listed > table->samples;
    return spare ? place : ckn_find_labels(sheet);
}

void ckn_match_sheet(ckn_sheet *sheet, const ckn_source *like)
{
    const ckn_load_options *options = &sheet->reader->options;
    const ckn_table_form *table = &like->table;
    const bool follows = options->labels != CKN_LABELS_UNSAID;
    const bool chosen = !sheet->reader->transposed && (options->columns || options->drop);
    const bool inherits =
        follows && !chosen && like->arrangement == sheet->reader->source.arrangement;
    const int *matches = match_headings(sheet, table);

    if (ckn_labels_are_given(sheet))
        sheet->label = ckn_given_labels(sheet);
    else
        sheet->label =
            follows ? find_labels(sheet, like, matches, inherits) : ckn_find_labels(sheet);

    /* A choice of labels that was made for the training file takes no sample of the test file. */
    const ckn_table_form form = expected_form(sheet, like);
    const int over = columns_over(sheet, form, form.samples);
    if (options->needs_labels && over == 0 && !sheet->order && !matches &&
        !holds_classes(sheet, sheet->label, like->classes))
        sheet->label = CKN_NO_LABELS;
    sheet->vouched |= ckn_labels_are_given(sheet) && over == (sheet->label != CKN_NO_LABELS);

    if (matches && !sheet->order)
        order_by_headings(sheet, table, matches);
    else if (inherits && table->order)
        order_by_position(sheet, table);
}
