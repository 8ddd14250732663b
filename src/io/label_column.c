/* Which column holds the labels, from the options or from the file alone. */
#include "io/grid.h"

void ckn_advise_labels(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const char *where = ckn_format(ctx, "%d", column + 1);
    if (column == CKN_NO_LABELS)
        where = "none";
    else if (column == sheet->index && !sheet->reader->options.drop)
        where = "first";
    else if (column == CKN_LAST_CELL || column + 1 == sheet->widest)
        where = "last";
    ckn_advise(ctx, CKN_SETTING_LABELS, where);
}

void ckn_advise_drop(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const ckn_load_options *options = &sheet->reader->options;
    const char *others = options->drop;
    if (column >= 0 && !sheet->reader->transposed && !(options->like && options->shared))
        ckn_advise(ctx, CKN_SETTING_DROP,
                   ckn_format(ctx, "%s%s%d", others ? others : "", others ? "," : "", column + 1));
}

bool ckn_labels_are_given(const ckn_sheet *sheet)
{
    return sheet->reader->options.labels >= CKN_LABELS_NONE;
}

int ckn_given_labels(ckn_sheet *sheet)
{
    const ckn_load_options *options = &sheet->reader->options;
    const ckn_grid grid = sheet->grid;
    const int first = ckn_free_column(sheet, 0);
    if (options->labels == CKN_LABELS_COLUMN)
        return ckn_column_given(sheet, options->column ? options->column : "", CKN_SETTING_LABELS);
    if (options->labels == CKN_LABELS_LAST)
        return ckn_last_free_column(sheet);
    if (options->labels == CKN_LABELS_NONE)
        return CKN_NO_LABELS;

    /* Scripts say "first" for whatever format comes, and the class of an ARFF file is its last. */
    if (!grid.declared || grid.label + 1 != sheet->widest || grid.nominal[first])
        return first;
    ckn_remark(sheet->reader,
               "the header declares the labels, so the choice of the first column has no effect");
    return grid.label;
}

/* With the samples listed, the labels are the column that remains, or else the first of them. */
static int beside_the_listed(const ckn_sheet *sheet)
{
    bool *listed = CKN_NEW(sheet->reader->ctx, bool, sheet->widest);
    for (int i = 0; listed && i < sheet->listed; i++)
        listed[sheet->order[i]] = true;

    int label = sheet->order[0];
    int others = 0;
    for (int c = 0; listed && c < sheet->widest; c++)
        if (!listed[c] && !sheet->left_out[c] && others++ == 0)
            label = c;

    if (others > 1) {
        ckn_advise(sheet->reader->ctx, CKN_SETTING_LABELS, "");
        ckn_reject(sheet->reader, 0,
                   "%d columns are not among the samples; say which of them holds the labels",
                   others);
    }
    return label;
}

int ckn_find_labels(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const ckn_labels wanted = reader->options.labels;
    const int named = ckn_column_headed(sheet, ckn_names_labels);
    if (sheet->grid.declared && !sheet->left_out[sheet->grid.label])
        return sheet->grid.label;
    if (sheet->order && wanted == CKN_LABELS_UNSAID)
        return CKN_NO_LABELS;

    if (named >= 0)
        return named;
    if (sheet->order)
        return wanted == CKN_LABELS_EXPECTED ? beside_the_listed(sheet) : CKN_NO_LABELS;

    const int first = ckn_free_column(sheet, 0);
    const bool spare = ckn_free_columns(sheet) == reader->options.width + 1 ||
                       ckn_mostly_words(ckn_column_of(reader->ctx, sheet->grid, first));
    const bool labelled = wanted == CKN_LABELS_EXPECTED || (wanted == CKN_LABELS_LIKELY && spare);
    sheet->label_assumed = true;
    return labelled ? first : CKN_NO_LABELS;
}
