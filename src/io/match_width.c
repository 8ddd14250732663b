/* Where the labels are in a file that is read like a training file, when no heading says so.
 *
 * A file of the same width has them in the same column, and one that is a column narrower has none.
 * Where the width is another, or the values contradict it, the values must be clear, or we ask. */
#include "io/grid.h"

typedef enum { ABSENT, UNCLEAR, PRESENT } label_evidence;

/* Labels resemble those of the training file, and differ from the samples beside them. */
static label_evidence evidence_in(const ckn_sheet *sheet, int column, const ckn_source *like)
{
    if (ckn_mostly_words(sheet->grid, column))
        return PRESENT;
    return (label_evidence)(ckn_fits_labels(sheet, column, like) + ckn_stands_out(sheet, column));
}

/* The other choice is a column, or CKN_NO_LABELS. */
static int ask(const ckn_sheet *sheet, const char *cause, int suspect, int other)
{
    ckn_advise_labels(sheet, suspect);
    ckn_advise_labels(sheet, other);
    ckn_reject(sheet->reader, 0, "%s, and %s may hold labels; say where the labels are, if any",
               cause, ckn_column_text(sheet, suspect));
    return CKN_NO_LABELS;
}

/* The training file's label column here, with or without the columns that it left out. */
static int training_place(const ckn_sheet *sheet, const ckn_table_form *table, bool with_unused)
{
    int before = table->label;
    int others = table->widest - 1;
    if (table->order && !with_unused) {
        others = table->samples;
        before = 0;
        for (int i = 0; i < table->samples; i++)
            before += table->order[i] < table->label;
    }

    if (table->label == CKN_LAST_CELL || before == others)
        return ckn_last_free_column(sheet);
    return ckn_free_column(sheet, before);
}

/* Whether the longest row has this width, and the shortest is `spread` shorter. */
static bool has_width(const ckn_sheet *sheet, int width, int spread)
{
    return ckn_free_columns(sheet) == width && sheet->widest - sheet->narrowest == spread;
}

/* `rival` is the last column where the model does not know its label column, and else `place`. */
static int at_another_width(const ckn_sheet *sheet, const ckn_source *like, int place, int rival)
{
    const ckn_load_options *options = &sheet->reader->options;
    const label_evidence at_place = evidence_in(sheet, place, like);
    const label_evidence at_rival = evidence_in(sheet, rival, like);
    const int suspect = at_rival == PRESENT ? rival : place;
    const bool seen = at_place == PRESENT || at_rival == PRESENT;

    /* Without resampling, the length is about to be refused. */
    if (!options->read.resample)
        return seen || options->needs_labels ? suspect : CKN_NO_LABELS;
    if (at_place == ABSENT && at_rival == ABSENT)
        return CKN_NO_LABELS;
    if (suspect == place && (seen || options->needs_labels))
        return place;
    return ask(sheet, "the width of the rows does not show whether they have labels", suspect,
               CKN_NO_LABELS);
}

static int with_known_column(const ckn_sheet *sheet, const ckn_source *like, int unused)
{
    const ckn_table_form *table = &like->table;
    const int spread = table->widest - table->narrowest;
    const int first = ckn_free_column(sheet, 0);
    if (has_width(sheet, table->samples + unused + 1, spread)) {
        const int place = training_place(sheet, table, unused > 0);
        const label_evidence there = evidence_in(sheet, place, like);
        const bool at_first = evidence_in(sheet, first, like) == PRESENT;
        const int end = at_first ? first : ckn_last_free_column(sheet);
        if (there == PRESENT || ckn_fits_labels(sheet, place, like) ||
            evidence_in(sheet, end, like) != PRESENT)
            return place;
        if (there == ABSENT && at_first)
            return first; /* where any table has them */
        return ask(sheet, "the training file had its labels in another column", end, place);
    }

    const int place = training_place(sheet, table, false);
    const bool as_samples_alone = has_width(sheet, table->samples, spread);
    if (as_samples_alone && evidence_in(sheet, place, like) != PRESENT)
        return CKN_NO_LABELS;
    if (as_samples_alone || unused > 0)
        return ask(sheet, "the rows have another width than the training file's", place,
                   CKN_NO_LABELS);
    return at_another_width(sheet, like, place, place);
}

/* For a model of format 1, or one that was fitted on arrays or on a format without columns. */
static int with_unknown_column(const ckn_sheet *sheet, const ckn_source *like)
{
    const int named = ckn_column_named(sheet, NULL);
    if (named != CKN_NO_LABELS)
        return named;

    const int first = ckn_free_column(sheet, 0);
    const int last = ckn_last_free_column(sheet);
    const label_evidence at_first = evidence_in(sheet, first, like);
    const label_evidence at_last = evidence_in(sheet, last, like);
    const bool seen = at_first == PRESENT || at_last == PRESENT;
    if (has_width(sheet, like->values, 0) && !(seen && sheet->reader->options.read.resample))
        return CKN_NO_LABELS;
    if (like->values == 0 || !has_width(sheet, like->values + 1, 0))
        return at_another_width(sheet, like, first, last);

    /* A fit on a table may have been told any column, so only the other formats settle a tie. */
    if (at_first > at_last || (at_first == at_last && like->kind == CKN_SOURCE_SIGNALS))
        return first;
    return ask(sheet, "the model does not record which column held its labels",
               at_last > at_first ? last : first, at_last > at_first ? first : last);
}

int ckn_labels_by_width(ckn_sheet *sheet, const ckn_source *like, int unused)
{
    const bool known = like->kind == CKN_SOURCE_TABLE && like->table.label != CKN_NO_LABELS &&
                       like->arrangement == sheet->reader->source.arrangement &&
                       (!like->table.declared || sheet->grid.nominal || unused > 0);
    sheet->reader->guessed = true;
    return known ? with_known_column(sheet, like, unused) : with_unknown_column(sheet, like);
}
