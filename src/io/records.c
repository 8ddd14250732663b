/* From a table's rows to records. */
#include "io/grid.h"

/* Fixes the list of samples, and leaves out whatever has no role. */
static void settle_samples(ckn_sheet *sheet)
{
    const int label = sheet->label == CKN_LAST_CELL ? sheet->widest - 1 : sheet->label;
    int count = 0;
    int *order = ckn_list_free_columns(sheet, &count);
    for (int c = 0; c < sheet->widest; c++)
        sheet->left_out[c] = c != label;
    for (int i = 0; i < count; i++)
        sheet->left_out[order[i]] = false;
    sheet->order = order;
    sheet->listed = count;
}

static ckn_raw_signal record_of(const ckn_sheet *sheet, ckn_row row)
{
    ckn_reader *reader = sheet->reader;
    const int end = row.count - (sheet->label == CKN_LAST_CELL);
    const ckn_mat values = ckn_mat_new(reader->ctx, 1, sheet->listed);
    int count = 0;
    for (int i = 0; i < values.cols && ckn_ok(reader->ctx); i++) {
        const int column = sheet->order[i];
        const ckn_field field = column < end ? row.fields[column] : ckn_field_at(row, row.count);
        values.data[i] = ckn_field_value(reader, field, row.line, column);
        count = column < end ? i + 1 : count;
    }

    ckn_raw_signal record = {row.line, {count, 1, values.data}, {0}};
    if (sheet->label != CKN_NO_LABELS)
        record.label = ckn_field_label(reader, ckn_field_at(row, sheet->label), row.line);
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

static void remember(const ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const int index = sheet->index && sheet->label != 0;
    ckn_table_form table = {.narrowest = ckn_max(sheet->narrowest - index, 1),
                            .widest = sheet->widest - index,
                            .label = sheet->label - (sheet->label >= 0 ? index : 0),
                            .declared = sheet->grid.declared && sheet->grid.label == sheet->label,
                            .samples = sheet->listed,
                            .headings = sheet->headings ? sheet->headings + index : NULL};

    int *order = CKN_NEW(reader->ctx, int, sheet->listed);
    bool plain = table.samples + (table.label != CKN_NO_LABELS) == table.widest;
    for (int i = 0; order && i < sheet->listed; i++) {
        order[i] = sheet->order[i] - index;
        plain &= i == 0 || order[i] > order[i - 1];
    }
    table.order = plain ? NULL : order;

    reader->source.kind = CKN_SOURCE_TABLE;
    reader->source.table = table;
}

static void say_left_out(const ckn_sheet *sheet)
{
    const ckn_load_options *options = &sheet->reader->options;
    for (int c = 0; c < sheet->widest && !options->columns && !options->drop; c++)
        if (sheet->left_out[c])
            ckn_remark(sheet->reader, "%s holds no samples, and is left out",
                       ckn_column_text(sheet, c));
}

/* A heading for the labels that no column of values is sure to be under. */
static void refuse_loose_heading(const ckn_sheet *sheet)
{
    const ckn_grid grid = sheet->grid;
    const ckn_labels wanted = sheet->reader->options.labels;
    const ckn_row header = grid.headers > 0 ? grid.header_rows[grid.headers - 1] : (ckn_row){0};
    const char *past_last = ckn_field_at(header, sheet->widest).text;
    if (*past_last && sheet->headings && sheet->reader->options.needs_labels &&
        (wanted == CKN_LABELS_LAST || (sheet->label_assumed && ckn_names_labels(past_last))))
        ckn_reject(sheet->reader, 0,
                   "the labels are missing, since the column '%.40s' is empty; fill them in",
                   past_last);
    if (*past_last && sheet->headings)
        ckn_remark(sheet->reader, "the column '%.40s' is empty, and is left out", past_last);

    for (int c = 1; sheet->label_assumed && header.count + 1 == sheet->widest && c <= header.count;
         c++)
        if (ckn_names_labels(header.fields[c - 1].text)) {
            ckn_advise_labels(sheet, c);
            ckn_advise_labels(sheet, c - 1);
            ckn_reject(sheet->reader, header.line,
                       "the header has one name too few, so the labels could be column %d or %d; "
                       "say which",
                       c, c + 1);
        }
}

void ckn_read_sheet(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const ckn_grid grid = sheet->grid;
    if (grid.count == 0 || !ckn_ok(reader->ctx))
        return;

    if (reader->options.like)
        ckn_match_sheet(sheet, reader->options.like);
    else
        sheet->label =
            ckn_labels_are_given(sheet) ? ckn_given_labels(sheet) : ckn_find_labels(sheet);
    refuse_loose_heading(sheet);

    /* The declared label column does not become a sample when another is chosen. */
    if (grid.declared && grid.label != sheet->label && !sheet->order)
        sheet->left_out[grid.label] = true;
    ckn_leave_out_times(sheet);
    if (!ckn_ok(reader->ctx))
        return;

    settle_samples(sheet);
    if (ckn_ok(reader->ctx) && !sheet->vouched && !reader->numbers_only && sheet->listed > 0)
        ckn_doubt_samples(sheet);

    reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, grid.count);
    for (int i = 0; i < grid.count && ckn_ok(reader->ctx); i++)
        reader->records[reader->count++] = record_of(sheet, grid.rows[i]);
    say_left_out(sheet);
    remember(sheet);
}

int ckn_read_grid(ckn_reader *reader, ckn_grid grid)
{
    const ckn_load_options *options = &reader->options;
    if (reader->source.arrangement == CKN_IN_COLUMNS) {
        ckn_read_columns(reader, grid);
        return CKN_NO_LABELS;
    }

    ckn_sheet sheet = ckn_sheet_new(reader, grid, options->columns, options->drop);
    if (sheet.grid.count == 0)
        return CKN_NO_LABELS;
    reader->empty_last_column = grid.rows[0].trailing > 0;
    ckn_read_sheet(&sheet);

    for (int i = 0; i < reader->count && ckn_ok(reader->ctx); i++)
        split_channels(reader, &reader->records[i], ckn_max(1, options->channels));
    return sheet.label;
}
