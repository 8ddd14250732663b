/* Checks a reader's records, and makes one data set of them. */
#include "base/fft.h"
#include "io/reader.h"

#include <math.h>

/* The archives pad short signals with missing values, which resampling can do without. */
static int rows_before_padding(ckn_mat values)
{
    int rows = values.rows;
    for (bool padding = true; padding && rows > 0; rows -= padding)
        for (int c = 0; c < values.cols; c++)
            padding &= isnan(CKN_AT(values, rows - 1, c)) != 0;
    return rows;
}

static void check_values(ckn_reader *reader, ckn_raw_signal record)
{
    const ckn_mat values = record.values;
    if (values.rows == 0)
        ckn_reject(reader, record.line, "there is no %s here; delete the %s%s",
                   reader->numbers_only ? "value" : "signal", reader->unit,
                   record.label.text ? ", or check where the labels are" : "");

    int at = 0;
    while (at < ckn_mat_size(values) && !isnan(values.data[at]))
        at++;
    if (at == ckn_mat_size(values))
        return;

    const int sample = at / values.cols;
    const bool padding =
        !reader->numbers_only && sample > 0 && sample == rows_before_padding(values);
    if (padding)
        ckn_advise(reader->ctx, CKN_SETTING_RESAMPLE, ckn_format(reader->ctx, "%d", values.rows));
    ckn_reject(reader, record.line, "%s %d is missing, NaN or infinite; fill it in%s",
               reader->numbers_only ? "value" : "sample", sample + 1,
               reader->numbers_only ? ""
               : padding            ? ", or resample if the signal is shorter and this is padding"
                                    : " or delete the signal");
}

static void check_shape(ckn_reader *reader, ckn_raw_signal record)
{
    const ckn_load_options options = reader->options;
    const ckn_raw_signal first = reader->records[0];
    const ckn_mat values = record.values;
    if (values.cols != first.values.cols)
        ckn_reject(reader, record.line,
                   "the signal has %d channels and the first has %d; give all the same channels",
                   values.cols, first.values.cols);
    if (options.channels && values.cols != options.channels)
        ckn_reject(reader, record.line,
                   "the signal has %d channels, not %d; check the file and the number of channels",
                   values.cols, options.channels);
    if (options.resample || values.rows == first.values.rows)
        return;

    if (reader->numbers_only)
        ckn_reject(reader, record.line,
                   "there are %d values here and %d in %s %d; complete the table", values.rows,
                   first.values.rows, reader->unit, first.line);
    ckn_advise(reader->ctx, CKN_SETTING_RESAMPLE,
               ckn_format(reader->ctx, "%d", ckn_max(values.rows, first.values.rows)));
    ckn_reject(
        reader, record.line,
        "the signal has length %d and that of %s %d has %d; complete it if it is cut short, or "
        "resample signals of unequal lengths",
        values.rows, reader->unit, first.line, first.values.rows);
}

static ckn_signals gather_signals(ckn_reader *reader)
{
    ckn_ctx *ctx = reader->ctx;
    const int resample = reader->options.resample;
    int shortest = reader->records[0].values.rows;
    int longest = 0;
    for (int i = 0; i < reader->count; i++) {
        ckn_mat *values = &reader->records[i].values;
        const int rows = resample ? rows_before_padding(*values) : values->rows;
        values->rows = rows;

        check_values(reader, reader->records[i]);
        check_shape(reader, reader->records[i]);
        shortest = ckn_min(shortest, rows);
        longest = ckn_max(longest, rows);
    }

    const int length = resample ? resample : longest;
    const int channels = reader->records[0].values.cols;
    reader->source.channels = channels;
    reader->source.resample = resample;
    reader->source.values = shortest == longest ? longest * channels : 0;

    const int width = ckn_count(ctx, (double)length * channels);
    const ckn_signals signals = ckn_mat_signals(ckn_mat_new(ctx, reader->count, width), length);
    for (int i = 0; i < signals.count; i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_mat_put(ctx, ckn_signal(signals, i), 0, 0,
                    ckn_resample(ctx, reader->records[i].values, length));
        ckn_scope_end(ctx, scope);
    }
    return signals;
}

/* A file that is to be scored must have labels, and signals like the earlier ones. */
static void check_for_scoring(ckn_reader *reader, ckn_dataset data, const ckn_source *like)
{
    const ckn_signals x = data.signals;
    const int length = like->resample ? like->resample : like->values / ckn_max(like->channels, 1);
    if (!data.labels)
        ckn_reject(reader, 0,
                   "the test file has no labels to score against; add them, or save the model and "
                   "predict with it");
    if (x.length != length && x.channels == like->channels) {
        ckn_advise(reader->ctx, CKN_SETTING_RESAMPLE, ckn_format(reader->ctx, "%d", length));
        ckn_reject(reader, 0,
                   "the test signals have length %d and the training signals %d; resample them",
                   x.length, length);
    }
}

ckn_dataset ckn_dataset_of_records(ckn_reader *reader)
{
    const ckn_load_options *options = &reader->options;
    if (reader->count == 0)
        ckn_reject(reader, 0, "there are no %s; give a file with rows of numbers",
                   reader->numbers_only ? "values" : "signals");
    if (reader->count == 0 || !ckn_ok(reader->ctx))
        return (ckn_dataset){0};

    ckn_dataset data = {.signals = gather_signals(reader)};
    if (reader->source.values == 1 && reader->count > 1 && !reader->numbers_only &&
        !options->like && options->arrangement == CKN_ARRANGEMENT_UNSAID &&
        reader->source.kind == CKN_SOURCE_TABLE) {
        ckn_advise(reader->ctx, CKN_SETTING_LAYOUT, "columns");
        ckn_advise(reader->ctx, CKN_SETTING_LAYOUT, "rows");
        ckn_reject(reader, 0,
                   "one column of samples could be one signal, or %d of length 1; give the layout",
                   reader->count);
    }

    if (reader->records[0].label.text && options->labels != CKN_LABELS_NONE && ckn_ok(reader->ctx))
        data = ckn_with_labels(reader, data.signals);
    if (options->needs_labels && options->like)
        check_for_scoring(reader, data, options->like);
    return ckn_ok(reader->ctx) ? data : (ckn_dataset){0};
}
