/* Tables with a signal in each column. They are transposed, and then read like any other. */
#include "io/grid.h"

#include <string.h>

/* The columns that hold signals, without the time. */
static void list_signals(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    if (sheet->index)
        ckn_say_guess(reader, "column 1 names the rows and is left out");
    if (sheet->order)
        return;

    const int headed = ckn_column_headed_as_time(sheet);
    const int time = headed >= 0 ? headed : ckn_free_column(sheet, 0);
    const bool timed = !reader->source.drop &&
                       (headed >= 0 || (!sheet->index && ckn_looks_like_time(sheet, time)));
    if (timed && ckn_free_columns(sheet) > 1) {
        sheet->left_out[time] = true;
        ckn_say_guess(reader, "%s is taken for the time and left out",
                      ckn_column_text(sheet, time));
    } else if (timed) {
        ckn_warn_reading(reader,
                         "%s looks like a time, and is read as a signal because there is no other",
                         ckn_column_text(sheet, time));
    }

    sheet->order = ckn_list_free_columns(sheet, &sheet->listed);
}

static bool wants_first_row(ckn_read_options options)
{
    return options.labels == CKN_LABELS_EXPECTED || options.labels == CKN_LABELS_LIKELY ||
           options.labels == CKN_LABELS_FIRST ||
           (options.labels == CKN_LABELS_COLUMN && options.column &&
            strcmp(options.column, "1") == 0);
}

/* Names of signals differ, and classes come again in another signal. NULL unless they do. */
static const ckn_row *header_of_classes(const ckn_sheet *sheet, int channels)
{
    const ckn_reader *reader = sheet->reader;
    const ckn_source *like = reader->options.like;
    if (sheet->grid.headers == 0 || !wants_first_row(reader->options.read))
        return NULL;

    const ckn_row *header = &sheet->grid.header_rows[sheet->grid.headers - 1];
    const char *first = ckn_cell_at(*header, sheet->order[0]).text;
    if (header->count + 1 < sheet->widest) /* a title */
        return NULL;
    if (like)
        return ckn_class_of(like->classes, first) >= 0 ? header : NULL;

    /* A row of units comes again too, and is all alike. */
    bool again = false;
    bool varies = false;
    for (int i = channels; i < sheet->listed; i += channels) {
        const char *heading = ckn_cell_at(*header, sheet->order[i]).text;
        varies |= strcmp(heading, first) != 0;
        for (int j = 0; j < i && !again; j += channels)
            again = strcmp(heading, ckn_cell_at(*header, sheet->order[j]).text) == 0;
    }
    return again && varies ? header : NULL;
}

static ckn_row column_as_row(const ckn_sheet *sheet, const ckn_row *classes, int column)
{
    const int start = classes ? 1 : 0;
    ckn_row row = {.line = column + 1,
                   .cells = CKN_NEW(sheet->reader->ctx, ckn_cell, start + sheet->grid.count)};
    for (int i = 0; row.cells && i < start + sheet->grid.count; i++) {
        row.cells[i] = ckn_cell_at(i < start ? *classes : sheet->grid.rows[i - start], column);
        if (!row.cells[i].text || *row.cells[i].text)
            row.count = i + 1;
    }

    if (row.count == 0) {
        ckn_advise_drop(sheet, column);
        ckn_reject(sheet->reader, 0, "%s is empty; leave it out", ckn_column_text(sheet, column));
    }
    return row;
}

/* Each run of so many records becomes one, with the first one's label. */
static void join_channels(ckn_reader *reader, int channels)
{
    if (reader->count % channels != 0) {
        ckn_advise(reader->ctx, CKN_SETTING_CHANNELS, "");
        ckn_reject(reader, 0,
                   "%d columns do not make signals of %d channels; check the number of channels",
                   reader->count, channels);
    }

    reader->count /= channels;
    for (int i = 0; i < reader->count && ckn_ok(reader->ctx); i++) {
        const ckn_raw_signal *parts = &reader->records[i * channels];
        const ckn_mat values = ckn_mat_new(reader->ctx, parts[0].values.rows, channels);
        for (int c = 0; c < channels; c++) {
            if (parts[c].values.rows != values.rows)
                ckn_reject(reader, parts[c].line,
                           "this channel has %d values and the first has %d; complete it",
                           parts[c].values.rows, values.rows);
            ckn_mat_put(reader->ctx, values, 0, c, parts[c].values);
        }
        reader->records[i] = (ckn_raw_signal){parts[0].line, values, parts[0].label};
    }
}

void ckn_read_columns(ckn_reader *reader, ckn_grid grid)
{
    const int channels = ckn_max(1, reader->options.read.channels);
    ckn_sheet sheet = ckn_sheet_new(reader, grid);
    if (sheet.grid.count == 0)
        return;
    ckn_sheet_choose(&sheet, reader->source.columns, reader->source.drop);
    list_signals(&sheet);

    ckn_grid other = {.count = sheet.listed, .rows = CKN_NEW(reader->ctx, ckn_row, sheet.listed)};
    if (!other.rows || sheet.listed == 0)
        return;
    const ckn_row *classes = header_of_classes(&sheet, channels);
    for (int i = 0; i < other.count; i++)
        other.rows[i] = column_as_row(&sheet, classes, sheet.order[i]);
    if (classes) {
        reader->options.read.labels = CKN_LABELS_FIRST;
        reader->label_place = "in the headings";
        reader->guessed = true;
    }

    reader->unit = "column";
    sheet = ckn_sheet_new(reader, other);
    ckn_read_sheet(&sheet);
    if (channels > 1)
        join_channels(reader, channels);
}
