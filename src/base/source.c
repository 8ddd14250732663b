#include "base/source.h"

#include <string.h>

ckn_source ckn_source_copy(ckn_ctx *ctx, const ckn_source *source)
{
    const ckn_table_form *table = &source->table;
    ckn_source copy = *source;
    copy.columns = source->columns ? ckn_format(ctx, "%s", source->columns) : NULL;
    copy.drop = source->drop ? ckn_format(ctx, "%s", source->drop) : NULL;
    copy.label_type = source->label_type ? ckn_format(ctx, "%s", source->label_type) : NULL;
    copy.table.headings = ckn_words_copy(ctx, (ckn_words){table->widest, table->headings});

    int *order = table->order ? CKN_NEW(ctx, int, table->samples) : NULL;
    if (order)
        memcpy(order, table->order, (size_t)table->samples * sizeof *order);
    copy.table.order = order;
    return copy;
}

int ckn_sample_column(const ckn_table_form *table, int rank)
{
    if (table->order)
        return table->order[rank];
    return rank + (table->label >= 0 && rank >= table->label);
}

int ckn_class_of(ckn_words classes, const char *label)
{
    for (int c = 0; c < classes.count; c++)
        if (strcmp(classes.items[c], label) == 0)
            return c;

    double number = 0;
    if (!ckn_parse_real(label, &number))
        return -1;

    int found = -1;
    for (int c = 0; c < classes.count; c++) {
        double value = 0;
        if (!ckn_parse_real(classes.items[c], &value) || value != number)
            continue;
        if (found >= 0 && strcmp(classes.items[found], classes.items[c]) != 0)
            return -1;
        found = c;
    }
    return found;
}
