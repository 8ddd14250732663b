/* From a table's rows to records, with a warning for each column that may not be a sample. */
#include "io/grid.h"

#include <string.h>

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

/* Among numbers, a word is a damaged number, which ckn_cell_value refuses. */
static void refuse_column_of_words(const ckn_sheet *sheet, int column, int line, ckn_cell cell)
{
    const bool free_for_labels = sheet->label == CKN_NO_LABELS;
    if (sheet->grid.count == 1 || ckn_count_in_column(sheet->grid, column, CKN_CELL_NUMBER) > 0)
        return;

    if (free_for_labels)
        ckn_advise_labels(sheet, column);
    ckn_advise_drop(sheet, column);
    ckn_reject(sheet->reader, line,
               "%s holds words such as '%.40s', and not samples; %sleave it out",
               ckn_column_text(sheet, column), cell.text,
               free_for_labels ? "name it as the labels, or " : "");
}

static ckn_raw_signal record_of(const ckn_sheet *sheet, ckn_row row)
{
    ckn_reader *reader = sheet->reader;
    const int end = row.count - (sheet->label == CKN_LAST_CELL);
    const ckn_mat values = ckn_mat_new(reader->ctx, 1, sheet->listed);
    int count = 0;
    for (int i = 0; i < values.cols && ckn_ok(reader->ctx); i++) {
        const int column = sheet->order[i];
        const ckn_cell cell = column < end ? row.cells[column] : ckn_cell_at(row, row.count);
        if (cell.kind == CKN_CELL_WORD && !reader->numbers_only)
            refuse_column_of_words(sheet, column, row.line, cell);
        values.data[i] = ckn_cell_value(reader, cell, row.line, column);
        count = column < end ? i + 1 : count;
    }

    ckn_raw_signal record = {row.line, {count, 1, values.data}, {0}};
    if (sheet->label != CKN_NO_LABELS)
        record.label = ckn_cell_label(reader, ckn_cell_at(row, sheet->label), row.line);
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
    const char *const *headings = ckn_sheet_headings(sheet);
    ckn_table_form table = {.narrowest = ckn_max(sheet->narrowest - index, 1),
                            .widest = sheet->widest - index,
                            .label = sheet->label - (sheet->label >= 0 ? index : 0),
                            .declared = sheet->grid.declared && sheet->grid.label == sheet->label,
                            .samples = sheet->listed,
                            .headings = headings ? headings + index : NULL};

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

static void say_column_roles(const ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    ckn_ctx *ctx = reader->ctx;
    if (sheet->label != CKN_NO_LABELS && !reader->label_place)
        reader->label_place = ckn_format(ctx, "in %s", ckn_column_text(sheet, sheet->label));
    if (sheet->index && sheet->label != 0)
        ckn_say_guess(reader, "column 1 %s and is left out",
                      ckn_is_empty_column(sheet->grid, 0) ? "is empty" : "names the rows");

    ckn_places left_out = {0};
    for (int c = sheet->index; c < sheet->widest; c++)
        if (sheet->left_out[c])
            ckn_places_add(&left_out, c + 1);
    const bool guessed = reader->guessed;
    if (left_out.count > 0)
        ckn_say_guess(reader, "%s %s left out", ckn_places_text(ctx, "column", left_out),
                      left_out.count > 1 ? "are" : "is");
    if (reader->options.columns || reader->options.drop)
        reader->guessed = guessed;
}

static void warn_of_time(const ckn_sheet *sheet, int column)
{
    if (sheet->reader->options.arrangement == CKN_ARRANGEMENT_UNSAID)
        ckn_advise(sheet->reader->ctx, CKN_SETTING_LAYOUT, "columns");
    ckn_advise_drop(sheet, column);
    ckn_warn_reading(sheet->reader,
                     "%s looks like a time or an index, but is read as a sample; if each signal is "
                     "a column, give that layout, or else leave this column out",
                     ckn_column_text(sheet, column));
}

static void warn_of_stray_column(const ckn_sheet *sheet, int column)
{
    const bool may_be_labels =
        !ckn_labels_are_given(sheet) && !sheet->grid.declared &&
        (sheet->label == CKN_NO_LABELS || !ckn_stands_out(sheet, sheet->label));
    (may_be_labels ? ckn_advise_labels : ckn_advise_drop)(sheet, column);
    ckn_warn_reading(sheet->reader, "%s is unlike the others, but is read as a sample; %s",
                     ckn_column_text(sheet, column),
                     may_be_labels ? "name it if it holds the labels"
                                   : "leave it out if it is not one");
}

static void warn_of_nominal(const ckn_sheet *sheet)
{
    int nominal = 0;
    int example = 0;
    for (int i = 0; sheet->grid.nominal && i < sheet->listed; i++)
        if (sheet->grid.nominal[sheet->order[i]] && nominal++ == 0)
            example = sheet->order[i];
    if (nominal == 0 || nominal == sheet->listed)
        return;

    ckn_advise_drop(sheet, example);
    ckn_warn_reading(sheet->reader,
                     "%s is nominal, but is read as a sample; leave it out if it is not one",
                     ckn_column_text(sheet, example));
}

/* A stray column is most often at an end of the signals. */
static void warn_of_doubtful_samples(const ckn_sheet *sheet)
{
    const ckn_load_options *options = &sheet->reader->options;
    if (sheet->listed < 2)
        return;
    warn_of_nominal(sheet);

    const bool in_rows = sheet->reader->source.arrangement != CKN_IN_COLUMNS;
    const int first = sheet->order[0];
    const bool timed = in_rows && ckn_looks_like_time(sheet, first);
    if (timed)
        warn_of_time(sheet, first);
    if (options->read.labels == CKN_LABELS_NONE || sheet->grid.declared)
        return;

    const bool ragged_end =
        sheet->narrowest < sheet->widest && sheet->order[sheet->listed - 1] + 1 == sheet->widest;
    const int last = ragged_end ? CKN_LAST_CELL : sheet->order[sheet->listed - 1];
    if (!timed && ckn_stands_out(sheet, first))
        warn_of_stray_column(sheet, first);
    else if (ckn_stands_out(sheet, last))
        warn_of_stray_column(sheet, last);
    else if (ckn_only_whole_column(sheet) != CKN_NO_LABELS)
        warn_of_stray_column(sheet, ckn_only_whole_column(sheet));
}

static void choose_labels(ckn_sheet *sheet)
{
    const ckn_load_options *options = &sheet->reader->options;
    if (options->like)
        ckn_match_sheet(sheet, options->like);
    else
        sheet->label =
            ckn_labels_are_given(sheet) ? ckn_given_labels(sheet) : ckn_guess_labels(sheet);

    if (options->needs_labels && !options->like && sheet->label != CKN_NO_LABELS)
        ckn_refuse_empty_labels(sheet);

    /* The declared label column does not become a sample when another is chosen. */
    const ckn_grid grid = sheet->grid;
    if (grid.declared && grid.label != sheet->label && !sheet->order)
        sheet->left_out[grid.label] = true;

    if (!options->like && !sheet->order && !sheet->left_out[0] && !grid.declared &&
        sheet->label != 0 && sheet->label != CKN_NO_LABELS && grid.count >= CKN_SEVERAL_ROWS &&
        ckn_numbers_rows(grid))
        sheet->index = sheet->left_out[0] = true;
}

void ckn_read_sheet(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    if (sheet->grid.count == 0 || !ckn_ok(reader->ctx))
        return;

    const bool listed = sheet->order != NULL;
    choose_labels(sheet);
    settle_samples(sheet);
    reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, sheet->grid.count);
    for (int i = 0; i < sheet->grid.count && ckn_ok(reader->ctx); i++)
        reader->records[reader->count++] = record_of(sheet, sheet->grid.rows[i]);
    if (!ckn_ok(reader->ctx))
        return;

    const ckn_source *like = reader->options.like;
    const bool as_trained = like && reader->options.read.labels != CKN_LABELS_UNSAID &&
                            (!like->resample || like->table.samples == sheet->listed);
    if (!listed && !as_trained && !reader->numbers_only)
        warn_of_doubtful_samples(sheet);
    say_column_roles(sheet);
    remember(sheet);
}

/* A first column that counts the rows, before all the earlier columns or all but their labels. */
static void find_unheaded_index(ckn_sheet *sheet, const ckn_source *like)
{
    const ckn_table_form *table = &like->table;
    if (like->kind != CKN_SOURCE_TABLE || sheet->order || !ckn_numbers_rows(sheet->grid))
        return;

    const bool before_all = sheet->widest == table->widest + 1 && sheet->grid.count > 1;
    const bool before_samples = sheet->widest == table->widest && !table->order &&
                                table->label != 0 && table->label != CKN_NO_LABELS &&
                                sheet->grid.count >= CKN_SEVERAL_ROWS;
    if (before_all || before_samples)
        sheet->index = sheet->left_out[0] = true;
}

int ckn_read_grid(ckn_reader *reader, ckn_grid grid)
{
    const ckn_load_options *options = &reader->options;
    if (reader->source.arrangement == CKN_IN_COLUMNS) {
        ckn_read_columns(reader, grid);
        return CKN_NO_LABELS;
    }

    ckn_sheet sheet = ckn_sheet_new(reader, grid);
    if (sheet.grid.count == 0)
        return CKN_NO_LABELS;
    reader->empty_last_column = grid.rows[0].trailing > 0;
    ckn_sheet_choose(&sheet, options->columns, options->drop);
    if (options->like)
        find_unheaded_index(&sheet, options->like);
    ckn_read_sheet(&sheet);

    for (int i = 0; i < reader->count && ckn_ok(reader->ctx); i++)
        split_channels(reader, &reader->records[i], ckn_max(1, options->read.channels));
    return sheet.label;
}
