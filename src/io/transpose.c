/* Tables with a signal in each column. They are transposed, and then read like any other. */
#include "io/table.h"

#include <string.h>

/* Beside signals, "t" is a time too. */
static bool names_time(const char *heading)
{
    return strcmp(heading, "t") == 0 || ckn_names_time(heading + ckn_marker_size(heading));
}

/* Samples are taken as evenly spaced, so their times must be. True if every row has a time. */
static bool leave_out_times(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    bool timed = false;
    for (int c = 0; c < sheet->widest; c++) {
        if (!ckn_is_headed(sheet, c, names_time))
            continue;
        const ckn_row times = ckn_column_of(reader->ctx, sheet->grid, c);
        timed |= ckn_count_kind(times, CKN_FIELD_NUMBER) == times.count;
        if (sheet->left_out[c] || sheet->samples.items)
            continue;

        if (times.count > 2 && ckn_trend_of(times) != CKN_EVEN) {
            ckn_advise_drop(sheet, c);
            ckn_reject(reader, 0,
                       "the times in %s are not %s; interpolate the signals to even times, or "
                       "leave the column out to take them as even",
                       ckn_column_text(sheet, c),
                       ckn_mostly_words(times) ? "numbers, so their steps cannot be checked"
                                               : "evenly spaced");
        }
        sheet->left_out[c] = true;
        ckn_remark(reader, "%s holds the times, and is left out", ckn_column_text(sheet, c));
    }
    return timed;
}

/* Names of signals differ and units are alike, while classes come again. */
static bool is_headed_by_classes(const ckn_sheet *sheet, int channels)
{
    const ckn_load_options *options = sheet->options;
    const bool first = options->labels == CKN_LABELS_COLUMN
                           ? !options->column || strcmp(options->column, "1") == 0
                           : options->labels != CKN_LABELS_UNSAID &&
                                 options->labels != CKN_LABELS_NONE &&
                                 options->labels != CKN_LABELS_LAST;
    const ckn_row names = {.count = sheet->samples.count / channels,
                           .fields = CKN_NEW(sheet->ctx, ckn_field, sheet->samples.count)};
    if (!first || !names.fields || names.count == 0 || sheet->grid.headers == 0 ||
        sheet->grid.rows[-1].count + 1 < sheet->widest)
        return false;
    for (int i = 0; i < names.count; i++)
        names.fields[i] = ckn_field_at(sheet->grid.rows[-1], sheet->samples.items[i * channels]);

    const int distinct = ckn_count_distinct(sheet->ctx, names);
    return options->like ? ckn_class_of(options->like->classes, names.fields[0].text) >= 0
                         : distinct > 1 && distinct < names.count;
}

/* A row for each signal's column, which starts with its heading if that is its class. */
static ckn_grid transposed(const ckn_sheet *sheet, bool classes)
{
    const ckn_grid whole = {.count = sheet->grid.count + classes,
                            .rows = sheet->grid.rows - classes};
    ckn_grid other = {.rows = CKN_NEW(sheet->ctx, ckn_row, sheet->samples.count)};
    for (; other.rows && other.count < sheet->samples.count; other.count++) {
        const int column = sheet->samples.items[other.count];
        ckn_row row = ckn_column_of(sheet->ctx, whole, column);
        while (row.count > 0 && row.fields[row.count - 1].text && !*row.fields[row.count - 1].text)
            row.count--;
        if (row.count == 0) {
            ckn_advise_drop(sheet, column);
            ckn_reject(sheet->reader, 0, "%s is empty; leave it out",
                       ckn_column_text(sheet, column));
        }
        other.rows[other.count] = row;
    }
    return other;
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
    const int channels = ckn_max(1, reader->options.channels);
    ckn_sheet *sheet = ckn_sheet_new(reader, grid, reader->source.columns, reader->source.drop);
    if (!sheet)
        return;
    const bool timed = leave_out_times(sheet);
    sheet->samples = ckn_sample_columns(sheet);
    if (sheet->samples.count == 0) {
        ckn_reject(reader, 0, "there are only times; give a file with a column for each signal");
        return;
    }

    const bool classes = is_headed_by_classes(sheet, channels);
    const ckn_grid other = transposed(sheet, classes);
    if (classes)
        reader->options.labels = CKN_LABELS_FIRST;
    if (timed && reader->options.labels == CKN_LABELS_EXPECTED) {
        ckn_advise(reader->ctx, CKN_SETTING_LABELS, "");
        ckn_reject(reader, 0,
                   "every row has a time, so none holds labels; head each signal with its class, "
                   "or name their row");
    }

    const int named = classes ? CKN_NO_LABELS : ckn_column_headed(sheet, ckn_names_labels);
    if (!sheet->vouched && named >= 0) {
        ckn_advise_drop(sheet, named);
        ckn_reject(reader, 0, "%s is headed like labels, and not like a signal; leave it out",
                   ckn_column_text(sheet, named));
    }
    if (!sheet->vouched)
        ckn_doubt_values(sheet, true);

    reader->unit = "column";
    reader->transposed = true;
    sheet = ckn_sheet_new(reader, other, NULL, NULL);
    if (!sheet)
        return;
    sheet->vouched = timed || ckn_labels_are_given(sheet);
    ckn_read_sheet(sheet);
    if (channels > 1)
        join_channels(reader, channels);
}
