/* What a model keeps of training data that came as arrays, and not from a file. */
#include "learn/model.h"

const ckn_source *ckn_source_new(ckn_ctx *ctx, const ckn_source_info *info)
{
    const ckn_source_info own = info ? *info : (ckn_source_info){0};
    if ((unsigned)own.arrangement > CKN_CHANNELS_FIRST || own.columns < 0)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the arrangement or the number of headings is out of range; correct it");
    for (int c = 0; c < own.columns && ckn_ok(ctx); c++)
        ckn_given(ctx, own.headings ? own.headings[c] : NULL, "heading");

    ckn_source *source = CKN_NEW(ctx, ckn_source, 1);
    if (!source)
        return NULL;

    ckn_source given = {.arrangement = own.arrangement, .label_type = own.label_type};
    if (own.columns > 0) {
        given.kind = CKN_SOURCE_TABLE;
        given.values = own.columns;
        given.table = (ckn_table_form){.narrowest = own.columns,
                                       .widest = own.columns,
                                       .label = CKN_NO_LABELS,
                                       .samples = own.columns,
                                       .headings = own.headings};
    }
    *source = ckn_source_copy(ctx, &given);
    return ckn_ok(ctx) ? source : NULL;
}

const ckn_source_info *ckn_source_describe(ckn_ctx *ctx, const ckn_source *source)
{
    if (!ckn_given(ctx, source, "source"))
        return NULL;

    const ckn_table_form *table = &source->table;
    const int columns = table->headings ? table->samples : 0;
    const char **headings = CKN_NEW(ctx, const char *, columns);
    ckn_source_info *info = CKN_NEW(ctx, ckn_source_info, 1);
    if (!headings || !info)
        return NULL;

    for (int i = 0; i < columns; i++)
        headings[i] = table->headings[ckn_sample_column(table, i)];
    *info = (ckn_source_info){source->arrangement, columns, headings, source->label_type};
    return info;
}
