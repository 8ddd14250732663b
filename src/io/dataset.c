/* Checks a reader's records, and makes one data set of them. */
#include "base/fft.h"
#include "io/reader.h"

#include <math.h>
#include <string.h>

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
    const ckn_read_options options = reader->options.read;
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
    const int resample = reader->options.read.resample;
    bool padded = false;
    int shortest = reader->records[0].values.rows;
    int longest = 0;
    for (int i = 0; i < reader->count; i++) {
        ckn_mat *values = &reader->records[i].values;
        const int rows = resample ? rows_before_padding(*values) : values->rows;
        padded |= rows < values->rows;
        values->rows = rows;

        check_values(reader, reader->records[i]);
        check_shape(reader, reader->records[i]);
        shortest = ckn_min(shortest, rows);
        longest = ckn_max(longest, rows);
    }

    const int length = resample ? resample : longest;
    const int channels = reader->records[0].values.cols;
    if (padded || shortest < longest)
        ckn_say_guess(reader, "signals of lengths %d to %d%s are resampled to %d", shortest,
                      longest, padded ? ", without the missing values at their ends," : "", length);
    else if (longest != length && reader->guessed)
        ckn_say_guess(reader, "they are resampled from length %d", longest);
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

static bool all_numbers(const ckn_reader *reader)
{
    bool numbers = true;
    for (int i = 0; i < reader->count; i++)
        numbers &= reader->records[i].label.kind == CKN_CELL_NUMBER;
    return numbers;
}

/* Labels are text. Where all are numbers and none is declared, each number gets one spelling, so
 * that 2 and 2.0e+00 are one class. */
static const char *const *gather_labels(ckn_reader *reader)
{
    const ckn_source *like = reader->options.like;
    const bool as_written = reader->classes_declared || !all_numbers(reader);
    const char **labels = CKN_NEW(reader->ctx, const char *, reader->count);
    for (int i = 0; labels && i < reader->count; i++) {
        const ckn_cell cell = reader->records[i].label;
        labels[i] = cell.text;
        if (as_written ||
            (like && like->classes.count > 0 && ckn_class_of(like->classes, cell.text) >= 0))
            continue;

        ckn_text text = ckn_text_new(reader->ctx);
        ckn_text_add_exact(&text, cell.value + 0.0); /* which turns -0 into 0 */
        labels[i] = ckn_text_bytes(&text).data;
    }
    return labels;
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* One word among measurements would turn each of them into a class. */
static void refuse_damaged_targets(ckn_reader *reader, int distinct)
{
    int fractions = 0;
    int word = 0;
    for (int i = reader->count - 1; i >= 0; i--) {
        const ckn_cell label = reader->records[i].label;
        fractions += label.kind == CKN_CELL_NUMBER && label.value != round(label.value);
        word = label.kind == CKN_CELL_NUMBER ? word : i;
    }
    if (!reader->options.needs_labels || reader->options.like || 2 * fractions <= reader->count ||
        2 * distinct <= reader->count)
        return;

    ckn_advise(reader->ctx, CKN_SETTING_TASK, "classification");
    ckn_reject(reader, reader->records[word].line,
               "the label '%.40s' is not a number, though most others are; correct it, or ask for "
               "classification",
               reader->records[word].label.text);
}

/* Numbers are regression targets unless they are whole and most of them repeat. Whole numbers could
 * be either, so the reader says which it took. */
static ckn_task choose_task(ckn_reader *reader, int distinct)
{
    enum { FEW = 20 };
    if (reader->options.fixed_task || reader->task_declared)
        return reader->options.fixed_task ? reader->options.task : reader->task;
    if (!all_numbers(reader)) {
        refuse_damaged_targets(reader, distinct);
        return CKN_CLASSIFICATION;
    }

    bool whole = true;
    for (int i = 0; i < reader->count; i++)
        whole &= reader->records[i].label.value == round(reader->records[i].label.value);
    const bool classes = whole && (distinct <= FEW || 2 * distinct <= reader->count);

    if (whole && distinct > 2 && reader->options.needs_labels && !reader->options.like) {
        ckn_advise(reader->ctx, CKN_SETTING_TASK, classes ? "regression" : "classification");
        ckn_say_guess(reader, "whole numbers could also be %s",
                      classes ? "regression targets" : "classes");
    }
    return classes ? CKN_CLASSIFICATION : CKN_REGRESSION;
}

/* 1.1 and 1.10 may be meant as two classes. */
static void say_merged_classes(ckn_reader *reader, int classes)
{
    const char **texts = CKN_NEW(reader->ctx, const char *, reader->count);
    for (int i = 0; texts && i < reader->count; i++)
        texts[i] = reader->records[i].label.text;

    const ckn_words written = {reader->count, texts};
    if (ckn_distinct_words(reader->ctx, written, compare_labels).count > classes)
        ckn_say_guess(reader, "labels that spell the same number are one class");
}

static ckn_dataset with_labels(ckn_reader *reader, ckn_signals signals)
{
    const char *const *labels = gather_labels(reader);
    const ckn_words classes =
        ckn_distinct_words(reader->ctx, (ckn_words){reader->count, labels}, compare_labels);
    if (!ckn_ok(reader->ctx))
        return (ckn_dataset){0};

    const ckn_task task = choose_task(reader, classes.count);
    reader->source.examples = reader->count;
    if (task == CKN_CLASSIFICATION)
        reader->source.classes = classes;
    if (task == CKN_CLASSIFICATION && reader->options.needs_labels)
        say_merged_classes(reader, classes.count);
    for (int i = 0; task == CKN_REGRESSION && i < reader->count; i++)
        reader->source.mean_target += reader->records[i].label.value / reader->count;
    return (ckn_dataset){signals, labels, task};
}

/* A file that is to be scored must have labels, and signals like the earlier ones. */
static void check_for_scoring(ckn_reader *reader, ckn_dataset data, const ckn_source *like)
{
    const ckn_signals x = data.signals;
    const int length = like->resample ? like->resample : like->values / ckn_max(like->channels, 1);
    if (!data.labels && like->examples > 0)
        ckn_reject(reader, 0,
                   "the test file has no labels to score against; add them, or save the model and "
                   "predict with it");
    if (x.channels != like->channels)
        ckn_reject(reader, 0,
                   "the test signals have %d channels and the training signals %d; give both the "
                   "same channels",
                   x.channels, like->channels);
    if (x.length != length) {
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
    if (data.signals.length == 1 && data.signals.count > 1 && data.signals.channels == 1 &&
        !reader->numbers_only && options->arrangement == CKN_ARRANGEMENT_UNSAID) {
        ckn_advise(reader->ctx, CKN_SETTING_LAYOUT, "columns");
        ckn_warn_reading(reader,
                         "each %s is read as a signal of one sample; if the column is one signal, "
                         "give that layout",
                         reader->unit);
    }

    if (reader->records[0].label.text && options->read.labels != CKN_LABELS_NONE &&
        ckn_ok(reader->ctx))
        data = with_labels(reader, data.signals);
    if (options->needs_labels && options->like)
        check_for_scoring(reader, data, options->like);
    ckn_note_reading(reader, data);
    return ckn_ok(reader->ctx) ? data : (ckn_dataset){0};
}
