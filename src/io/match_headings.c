/* Reads a table like an earlier one: by the headings where both have them, and else by position. */
#include "io/grid.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *heading;
    int column;
} entry;

static int compare_entries(const void *a, const void *b)
{
    return strcasecmp(((const entry *)a)->heading, ((const entry *)b)->heading);
}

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
    ckn_ctx *ctx = sheet->reader->ctx;
    const char *const *headings = table->headings ? ckn_sheet_headings(sheet) : NULL;
    if (!headings || (are_numbered(table->headings, table->widest) &&
                      are_numbered(headings + sheet->index, sheet->widest - sheet->index)))
        return NULL;

    entry *sorted = CKN_NEW(ctx, entry, sheet->widest);
    int *matches = CKN_NEW(ctx, int, table->widest);
    if (!sorted || !matches)
        return NULL;
    for (int c = 0; c < sheet->widest; c++)
        sorted[c] = (entry){headings[c], c};
    qsort(sorted, (size_t)sheet->widest, sizeof *sorted, compare_entries);

    for (int c = 0; c < table->widest; c++) {
        const entry *found = bsearch(&(entry){table->headings[c], 0}, sorted, (size_t)sheet->widest,
                                     sizeof *sorted, compare_entries);
        matches[c] = found ? found->column : -1;
    }

    bool shared = false;
    for (int i = 0; i < table->samples; i++)
        shared |= matches[ckn_sample_column(table, i)] >= 0;
    return shared ? matches : NULL;
}

/* For each earlier column, whether it was left out. NULL when none was. */
static const bool *earlier_left_out(ckn_ctx *ctx, const ckn_table_form *table)
{
    bool *left_out = table->order ? CKN_NEW(ctx, bool, table->widest) : NULL;
    for (int c = 0; left_out && c < table->widest; c++)
        left_out[c] =
            c != table->label && !(table->label == CKN_LAST_CELL && c + 1 == table->widest);
    for (int i = 0; left_out && i < table->samples; i++)
        left_out[table->order[i]] = false;
    return left_out;
}

/* The same samples take the earlier order. Others cannot be put in order, so they must be in it. */
static void order_by_headings(ckn_sheet *sheet, const ckn_table_form *table, const int *matches)
{
    ckn_reader *reader = sheet->reader;
    int count = 0;
    int *others = ckn_list_free_columns(sheet, &count);
    int moved = -1;
    int lacking = -1;
    int found = 0;
    bool shuffled = false;
    for (int i = 0, before = -1; others && i < table->samples; i++) {
        const int match = matches[ckn_sample_column(table, i)];
        if (match < 0 || sheet->left_out[match] || match == sheet->label) {
            lacking = ckn_sample_column(table, i);
            continue;
        }
        found++;
        moved = moved < 0 && (i >= count || others[i] != match) ? match : moved;
        shuffled |= match < before;
        before = match;
    }
    if (count < table->samples && lacking >= 0 && !reader->options.read.resample) {
        ckn_advise(reader->ctx, CKN_SETTING_RESAMPLE, "");
        ckn_reject(reader, 0,
                   "the earlier file's column '%.40s' is not here; add it, or resample if these "
                   "signals are meant to have fewer samples",
                   table->headings[lacking]);
    }
    if (!others || (count != table->samples && !shuffled))
        return;

    if (moved >= 0 && (found < count || found < table->samples)) {
        ckn_advise(reader->ctx, CKN_SETTING_COLUMNS, "");
        ckn_reject(reader, 0,
                   "the headings are not those of the earlier file, and %s is in another place; "
                   "rename the columns, or list the samples in their order",
                   ckn_column_text(sheet, moved));
    } else if (found < count) {
        ckn_say_guess(reader,
                      "%d of its headings are not the earlier file's, so the columns are taken in "
                      "their order",
                      count - found);
    } else if (moved >= 0) {
        for (int i = 0; i < count; i++)
            others[i] = matches[ckn_sample_column(table, i)];
        sheet->order = others;
        sheet->listed = count;
        ckn_say_guess(reader, "the columns are put in the order of the earlier file's headings");
    }
}

/* Takes the earlier choice of samples, if the same columns are here. */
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
    if (!order || !others || count != earlier_count)
        return;
    for (int i = 0; i < table->samples; i++)
        order[i] = others[table->order[i] - (table->label >= 0 && table->order[i] > table->label)];
    sheet->order = order;
    sheet->listed = table->samples;
}

static bool has_every_sample(const ckn_sheet *sheet, const ckn_table_form *table,
                             const int *matches)
{
    bool all = ckn_free_columns(sheet) == table->samples;
    for (int i = 0; i < table->samples; i++)
        all &= matches[ckn_sample_column(table, i)] >= 0;
    return all;
}

static int find_labels(ckn_sheet *sheet, const ckn_source *like, const int *matches, int unused)
{
    const ckn_table_form *table = &like->table;
    const int match = matches && table->label >= 0 ? matches[table->label] : -1;
    if (match >= 0 && !sheet->left_out[match])
        return match;
    if (matches && has_every_sample(sheet, table, matches))
        return CKN_NO_LABELS;
    if (sheet->grid.declared)
        return ckn_guess_labels(sheet);

    const int named = ckn_column_named(sheet, NULL);
    if (named != CKN_NO_LABELS && !table->headings && ckn_fits_labels(sheet, named, like))
        return named;
    if (!sheet->order)
        return ckn_labels_by_width(sheet, like, unused);

    /* The samples are listed, so a wrong guess could cost only the score. */
    const bool same =
        like->kind == CKN_SOURCE_TABLE && table->widest == sheet->widest - sheet->index;
    const int place = table->label + (table->label >= 0 ? sheet->index : 0);
    bool listed = false;
    for (int i = 0; i < sheet->listed; i++)
        listed |= sheet->order[i] == place;
    return same && (!listed || sheet->listed > table->samples) ? place : ckn_guess_labels(sheet);
}

/* A choice of labels that was made for the training file may not suit the test file. */
static int check_given(ckn_sheet *sheet, const ckn_source *like, int label)
{
    const ckn_load_options *options = &sheet->reader->options;
    const bool samples_alone = !sheet->order && ckn_free_columns(sheet) == like->values;
    if (!options->needs_labels || !samples_alone || label == CKN_NO_LABELS || sheet->grid.declared)
        return label;
    return ckn_fits_labels(sheet, label, like) && ckn_stands_out(sheet, label) ? label
                                                                               : CKN_NO_LABELS;
}

void ckn_match_sheet(ckn_sheet *sheet, const ckn_source *like)
{
    const ckn_load_options *options = &sheet->reader->options;
    const ckn_table_form *table = &like->table;
    const bool follows = options->read.labels != CKN_LABELS_UNSAID;
    const bool inherits = follows && !options->columns && !options->drop &&
                          like->arrangement == sheet->reader->source.arrangement;
    const int *matches = match_headings(sheet, table);
    const bool *left_out = inherits ? earlier_left_out(sheet->reader->ctx, table) : NULL;

    int unused = 0;
    for (int c = 0; left_out && c < table->widest; c++)
        if (left_out[c] && matches && matches[c] >= 0)
            sheet->left_out[matches[c]] = true;
        else if (left_out[c] && !matches)
            unused++;

    if (ckn_labels_are_given(sheet))
        sheet->label = check_given(sheet, like, ckn_given_labels(sheet));
    else
        sheet->label =
            follows ? find_labels(sheet, like, matches, unused) : ckn_guess_labels(sheet);

    if (matches && !sheet->order)
        order_by_headings(sheet, table, matches);
    else if (left_out)
        order_by_position(sheet, table);
}
