/* Chooses a file's reader, and keeps what it gives. */
#include "io/grid.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 65536 };

/* The axes after the first are (length, channels), unless the layout says otherwise. */
static void take_channels_from(ckn_reader *reader, ckn_array array)
{
    ckn_ctx *ctx = reader->ctx;
    ckn_load_options *options = &reader->options;
    ckn_check_columnless(reader, "an array of three axes", false);
    if (reader->source.arrangement == CKN_IN_COLUMNS)
        reader->source.arrangement = CKN_IN_ROWS;

    const bool first = reader->source.arrangement == CKN_CHANNELS_FIRST;
    const int channels = array.shape[first ? 1 : 2];
    const int length = array.shape[first ? 2 : 1];
    const int wanted = options->like ? options->like->channels : options->channels;
    const bool swapped = wanted ? wanted != channels && wanted == length : length < channels;
    if (swapped && options->arrangement == CKN_ARRANGEMENT_UNSAID) {
        ckn_advise(ctx, CKN_SETTING_LAYOUT, "channels-first");
        ckn_advise(ctx, CKN_SETTING_LAYOUT, "channels-last");
        ckn_reject(reader, 0,
                   "the array would have %d channels of length %d; say which axis has the channels",
                   channels, length);
    }
    if (wanted && wanted != channels)
        ckn_reject(reader, 0,
                   "the array has %d channels of length %d, and not %d; check the order of its "
                   "axes and the number of channels",
                   channels, length, wanted);

    /* The shape leaves no doubt that all the values are samples. */
    *options = (ckn_load_options){.labels = CKN_LABELS_NONE,
                                  .columns = "1-",
                                  .channels = channels,
                                  .resample = options->resample,
                                  .arrangement = reader->source.arrangement,
                                  .needs_labels = options->needs_labels};
}

static void read_npy(ckn_reader *reader, ckn_bytes bytes)
{
    const ckn_array array = ckn_npy_decode(reader, bytes);
    if (array.axes > 3)
        ckn_reject(
            reader, 0,
            "the array has %d axes; save one of shape (count, length) or (count, length, channels)",
            array.axes);
    const bool one_column = array.axes == 1 && reader->source.arrangement == CKN_IN_COLUMNS;
    const int count = array.axes > 1 || one_column ? array.shape[0] : 1;
    const int width = (int)ckn_array_size(array) / count;
    const ckn_grid grid = {.count = count, .rows = CKN_NEW(reader->ctx, ckn_row, count)};
    ckn_field *fields = CKN_NEW(reader->ctx, ckn_field, (double)count * width);
    if (!fields)
        return;

    for (int i = 0; i < count * width; i++) {
        const bool finite = isfinite(array.data[i]);
        fields[i].value = finite ? array.data[i] : (double)NAN;
        fields[i].kind = finite ? CKN_FIELD_NUMBER : CKN_FIELD_MISSING;
    }
    for (int i = 0; i < count; i++)
        grid.rows[i] = (ckn_row){.line = i + 1, .count = width, .fields = fields + i * width};

    const ckn_source *like = reader->options.like;
    reader->unit = "row";
    if (array.axes == 3)
        take_channels_from(reader, array);
    ckn_read_grid(reader, grid);
    reader->options.like = like;
}

static void read_text(ckn_reader *reader, ckn_bytes bytes)
{
    static const char *const keywords[] = {"data",       "relation",    "attribute",  "problemName",
                                           "classLabel", "targetLabel", "timeStamps", "univariate"};
    const ckn_lines lines = ckn_decode_lines(reader, bytes);
    bool archive = false;
    bool arff = false;
    for (int i = 0; i < lines.count; i++) {
        const ckn_line line = lines.lines[i];
        if (line.text[strspn(line.text, "\t")] != '@')
            continue;
        for (int k = 0; k < CKN_LENGTH(keywords); k++)
            archive |= ckn_keyword(line, keywords[k]) != NULL;
        arff |= ckn_keyword(line, "attribute") != NULL;
    }

    if (arff)
        ckn_read_arff(reader, lines);
    else if (archive)
        ckn_read_ts(reader, lines);
    else
        ckn_read_delimited(reader, lines);
}

static void inherit(ckn_reader *reader, const ckn_source *like)
{
    ckn_load_options *options = &reader->options;
    if (!options->resample)
        options->resample = like->resample;
    if (!options->channels && like->channels > 1)
        options->channels = like->channels;
    if (reader->options.arrangement == CKN_ARRANGEMENT_UNSAID &&
        like->arrangement != CKN_ARRANGEMENT_UNSAID)
        reader->source.arrangement = like->arrangement;

    if (!reader->options.columns && !reader->options.drop) {
        reader->source.columns = like->columns;
        reader->source.drop = like->drop;
    }
}

ckn_reader ckn_reader_new(ckn_ctx *ctx, const char *name, ckn_load_options options)
{
    if (options.channels < 0 || options.resample < 0 || options.resample > LONGEST)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "cannot read %d channels resampled to %d; use 1 or more channels and a length "
                 "from 1 to %d",
                 options.channels, options.resample, LONGEST);
    if (options.header_lines > 0)
        options.header = CKN_HEADER_YES;
    if ((unsigned)options.arrangement > CKN_CHANNELS_FIRST ||
        (unsigned)options.task > CKN_REGRESSION)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the arrangement or the task is unknown; use one of their constants");

    ckn_reader reader = {.ctx = ctx,
                         .name = name,
                         .unit = "line",
                         .options = options,
                         .source = {.arrangement = options.arrangement == CKN_ARRANGEMENT_UNSAID
                                                       ? CKN_IN_ROWS
                                                       : options.arrangement,
                                    .columns = options.columns,
                                    .drop = options.drop}};
    if (options.like && options.labels != CKN_LABELS_UNSAID)
        inherit(&reader, options.like);

    /* For signals in rows, the table's own form says which were chosen. */
    if (reader.source.arrangement != CKN_IN_COLUMNS)
        reader.source.columns = reader.source.drop = NULL;
    return reader;
}

ckn_dataset ckn_reader_run(ckn_reader *reader, ckn_bytes bytes)
{
    if (!ckn_ok(reader->ctx))
        return (ckn_dataset){0};

    const bool header_given = reader->options.header != CKN_HEADER_DETECT;
    if (ckn_is_npy(bytes))
        read_npy(reader, bytes);
    else
        read_text(reader, bytes);
    if (header_given && reader->source.header == CKN_UNSAID)
        ckn_remark(reader, "this format has no header row, so that option has no effect");
    return ckn_dataset_of_records(reader);
}

const ckn_loaded *ckn_dataset_load(ckn_ctx *ctx, const char *path, const ckn_load_options *options)
{
    const ckn_load_options own = options ? *options : (ckn_load_options){0};
    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_reader reader =
        ckn_reader_new(ctx, path && strcmp(path, "-") != 0 ? path : "standard input", own);
    ckn_dataset data = ckn_reader_run(&reader, ckn_file_read(ctx, path));

    /* The labels and headings point into the text of the file, which copies can do without. */
    const ckn_scope results = ckn_scope_begin(ctx);
    data.labels = ckn_words_copy(ctx, (ckn_words){data.signals.count, data.labels});
    data.signals.data = ckn_mat_copy(ctx, ckn_signals_mat(data.signals)).data;
    ckn_source *source = CKN_NEW(ctx, ckn_source, 1);
    ckn_loaded *loaded = CKN_NEW(ctx, ckn_loaded, 1);
    if (source && loaded) {
        *source = ckn_source_copy(ctx, &reader.source);
        source->classes.items = ckn_words_copy(ctx, reader.source.classes);
        *loaded = (ckn_loaded){data, source};
    }

    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? loaded : NULL;
}
