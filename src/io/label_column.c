/* Which column holds the labels, from the options or from the file alone. */
#include "io/table.h"

void ckn_advise_labels(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->ctx;
    const char *where = ckn_format(ctx, "%d", column + 1);
    if (column == CKN_NO_LABELS)
        where = "none";
    else if (column == sheet->index && !sheet->options->drop)
        where = "first";
    else if (column == CKN_LAST_CELL || column + 1 == sheet->widest)
        where = "last";
    ckn_advise(ctx, CKN_SETTING_LABELS, where);
}

void ckn_advise_drop(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->ctx;
    const ckn_load_options *options = sheet->options;
    const char *others = options->drop;
    if (column >= 0 && !sheet->reader->transposed && !(options->like && options->shared))
        ckn_advise(ctx, CKN_SETTING_DROP,
                   ckn_format(ctx, "%s%s%d", others ? others : "", others ? "," : "", column + 1));
}

int ckn_last_kept(const ckn_sheet *sheet)
{
    const int last = sheet->kept.items[sheet->kept.count - 1];
    return sheet->narrowest < sheet->widest && last + 1 == sheet->widest ? CKN_LAST_CELL : last;
}

static int given_labels(const ckn_sheet *sheet)
{
    const ckn_load_options *options = sheet->options;
    const ckn_grid grid = sheet->grid;
    const int first = sheet->kept.items[0];
    if (options->labels == CKN_LABELS_COLUMN)
        return ckn_column_given(sheet, options->column ? options->column : "", CKN_SETTING_LABELS);
    if (options->labels == CKN_LABELS_LAST)
        return ckn_last_kept(sheet);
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
    const int others = sheet->kept.count - sheet->samples.count;
    if (others > 1) {
        ckn_advise(sheet->ctx, CKN_SETTING_LABELS, "");
        ckn_reject(sheet->reader, 0,
                   "%d columns are not among the samples; say which of them holds the labels",
                   others);
    }

    for (int i = 0; others == 1 && i < sheet->kept.count; i++)
        if (!sheet->listed[sheet->kept.items[i]])
            return sheet->kept.items[i];
    return sheet->samples.items[0];
}

int ckn_find_labels(ckn_sheet *sheet)
{
    const ckn_labels wanted = sheet->options->labels;
    const int named = ckn_column_headed(sheet, ckn_names_labels);
    if (ckn_labels_are_given(sheet))
        return given_labels(sheet);
    if (sheet->grid.declared && !sheet->left_out[sheet->grid.label])
        return sheet->grid.label;
    if (sheet->samples.items && wanted == CKN_LABELS_UNSAID)
        return CKN_NO_LABELS;

    if (named >= 0)
        return named;
    if (sheet->samples.items)
        return wanted == CKN_LABELS_EXPECTED ? beside_the_listed(sheet) : CKN_NO_LABELS;

    const int first = sheet->kept.items[0];
    const bool spare = sheet->kept.count == sheet->options->width + 1 ||
                       ckn_mostly_words(ckn_column_of(sheet->ctx, sheet->grid, first));
    const bool labelled = wanted == CKN_LABELS_EXPECTED || (wanted == CKN_LABELS_LIKELY && spare);
    sheet->label_assumed = true;
    return labelled ? first : CKN_NO_LABELS;
}
