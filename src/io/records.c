/* From a table's rows to records. */
#include "io/table.h"

/* Fixes the list of samples, and leaves out whatever has no role. The declared label column does
 * not become a sample when another is chosen. A time beside labels is that of a whole signal. */
static void settle_samples(ckn_sheet *sheet)
{
    const ckn_grid grid = sheet->grid;
    const bool in_rows =
        sheet->label != CKN_NO_LABELS || sheet->options->arrangement != CKN_ARRANGEMENT_UNSAID;
    for (int c = 0; !sheet->samples.items && c < sheet->widest; c++)
        sheet->left_out[c] |= (grid.declared && grid.label == c) ||
                              (in_rows && ckn_is_headed(sheet, c, ckn_names_time));

    sheet->samples = ckn_sample_columns(sheet);
    for (int c = 0; c < sheet->widest; c++)
        sheet->left_out[c] =
            c != (sheet->label == CKN_LAST_CELL ? sheet->widest - 1 : sheet->label);
    for (int i = 0; i < sheet->samples.count; i++)
        sheet->left_out[sheet->samples.items[i]] = false;
}

static ckn_raw_signal record_of(const ckn_sheet *sheet, ckn_row row)
{
    const int end = row.count - (sheet->label == CKN_LAST_CELL);
    double *values = CKN_NEW(sheet->ctx, double, sheet->samples.count);
    int count = 0;
    for (int i = 0; values && i < sheet->samples.count; i++) {
        const int column = sheet->samples.items[i];
        const ckn_field field = column < end ? row.fields[column] : ckn_field_at(row, row.count);
        values[i] = ckn_field_value(sheet->reader, field, row.line, column);
        count = column < end ? i + 1 : count;
    }

    ckn_raw_signal record = {row.line, {count, 1, values}, {0}};
    if (sheet->label != CKN_NO_LABELS)
        record.label = ckn_field_label(sheet->reader, ckn_field_at(row, sheet->label), row.line);
    return record;
}

static void split_channels(ckn_reader *reader, ckn_raw_signal *record, int channels)
{
    const int count = record->values.rows;
    if (count % channels != 0) {
        ckn_advise(reader->ctx, CKN_SETTING_CHANNELS, "");
        ckn_advise(reader->ctx, CKN_SETTING_LABELS, "");
        ckn_reject(reader, record->line,
                   "%d values do not make %d channels; check the number of channels, and where the "
                   "labels are",
                   count, channels);
    }

    if (reader->source.arrangement == CKN_CHANNELS_FIRST && count > 0)
        record->values = ckn_mat_transpose(
            reader->ctx, (ckn_mat){channels, count / channels, record->values.data});
    else
        record->values = (ckn_mat){count / channels, channels, record->values.data};
}

static ckn_table_form form_of(const ckn_sheet *sheet)
{
    const int index = sheet->index && sheet->label != 0;
    const ckn_words headings = ckn_texts_of(sheet->ctx, sheet->headings);
    ckn_table_form table = {.narrowest = ckn_max(sheet->narrowest - index, 1),
                            .widest = sheet->widest - index,
                            .label = sheet->label - (sheet->label >= 0 ? index : 0),
                            .declared = sheet->grid.declared && sheet->grid.label == sheet->label,
                            .samples = sheet->samples.count,
                            .headings = headings.count > 0 ? headings.items + index : NULL};

    int *order = CKN_NEW(sheet->ctx, int, table.samples);
    bool plain = table.samples + (table.label != CKN_NO_LABELS) == table.widest;
    for (int i = 0; order && i < table.samples; i++) {
        order[i] = sheet->samples.items[i] - index;
        plain &= i == 0 || order[i] > order[i - 1];
    }
    table.order = plain ? NULL : order;
    return table;
}

/* A heading for the labels that no column of values is sure to be under. */
static void refuse_loose_heading(const ckn_sheet *sheet, ckn_row header)
{
    const char *past_last = sheet->headings.fields ? ckn_field_at(header, sheet->widest).text : "";
    if (*past_last && sheet->options->needs_labels &&
        (sheet->options->labels == CKN_LABELS_LAST ||
         (sheet->label_assumed && ckn_names_labels(past_last))))
        ckn_reject(sheet->reader, 0,
                   "the labels are missing, since the column '%.40s' is empty; fill them in",
                   past_last);
    if (*past_last)
        ckn_remark(sheet->reader, "the column '%.40s' is empty, and is left out", past_last);

    for (int c = 0; sheet->label_assumed && header.count + 1 == sheet->widest && c < header.count;
         c++)
        if (ckn_names_labels(header.fields[c].text)) {
            ckn_advise_labels(sheet, c + 1);
            ckn_advise_labels(sheet, c);
            ckn_reject(sheet->reader, header.line,
                       "the header has one name too few, so the labels could be column %d or %d; "
                       "say which",
                       c + 1, c + 2);
        }
}

void ckn_read_sheet(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const ckn_load_options *options = sheet->options;
    const ckn_grid grid = sheet->grid;
    if (options->like)
        ckn_match_sheet(sheet, options->like);
    else
        sheet->label = ckn_find_labels(sheet);
    if (grid.headers > 0)
        refuse_loose_heading(sheet, grid.rows[-1]);

    settle_samples(sheet);
    if (!sheet->vouched && !reader->numbers_only && sheet->samples.count > 0)
        ckn_doubt_samples(sheet);

    reader->records = CKN_NEW(sheet->ctx, ckn_raw_signal, grid.count);
    for (int i = 0; i < grid.count && ckn_ok(sheet->ctx); i++)
        reader->records[reader->count++] = record_of(sheet, grid.rows[i]);
    for (int c = 0; c < sheet->widest && !options->columns && !options->drop; c++)
        if (sheet->left_out[c])
            ckn_remark(reader, "%s holds no samples, and is left out", ckn_column_text(sheet, c));

    reader->source.kind = CKN_SOURCE_TABLE;
    reader->source.table = form_of(sheet);
}

int ckn_read_grid(ckn_reader *reader, ckn_grid grid)
{
    const ckn_load_options *options = &reader->options;
    if (reader->source.arrangement == CKN_IN_COLUMNS) {
        ckn_read_columns(reader, grid);
        return CKN_NO_LABELS;
    }

    ckn_sheet *sheet = ckn_sheet_new(reader, grid, options->columns, options->drop);
    if (!sheet)
        return CKN_NO_LABELS;
    reader->empty_last_column = grid.rows[0].trailing > 0;
    ckn_read_sheet(sheet);

    for (int i = 0; i < reader->count && options->channels > 1 && ckn_ok(reader->ctx); i++)
        split_channels(reader, &reader->records[i], options->channels);
    return sheet->label;
}
