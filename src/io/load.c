/* Chooses a file's reader, gives it its words for errors and notes, and keeps what it reads. */
#include "io/table.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 65536, CLAUSE_SIZE = 512 };

void ckn_reject(const ckn_reader *reader, int line, const char *format, ...)
{
    char clause[CLAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ckn_vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);

    const char *place = line > 0 ? ckn_format(reader->ctx, ", %s %d", reader->unit, line) : "";
    const bool both = reader->options.like && reader->options.shared;
    ckn_fail(reader->ctx, CKN_ERR_INPUT, "%s%s: %s%s", reader->name, place, clause,
             both ? ". Options apply to both files, so lay them out alike" : "");
}

void ckn_remark(const ckn_reader *reader, const char *format, ...)
{
    char clause[CLAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ckn_vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    ckn_note(reader->ctx, "%s: %s", reader->name, clause);
}

static void cannot_follow(const ckn_reader *reader, const char *format, const char *option)
{
    if (reader->options.shared)
        ckn_remark(reader, "%s has no columns, so %s has no effect on it", format, option);
    else
        ckn_reject(reader, 0, "%s has no columns, so %s cannot be applied; leave that option out",
                   format, option);
}

void ckn_check_columnless(ckn_reader *reader, const char *format, bool labelled)
{
    const ckn_load_options *options = &reader->options;
    reader->source.kind = CKN_SOURCE_SIGNALS;
    if (options->columns || options->drop)
        cannot_follow(reader, format, "the choice of columns");
    if (options->arrangement == CKN_IN_COLUMNS)
        cannot_follow(reader, format, "the layout in columns");

    /* Scripts say "first" or "last" for whatever format comes, and the result is right. */
    if (labelled && (options->labels == CKN_LABELS_FIRST || options->labels == CKN_LABELS_LAST))
        ckn_remark(reader,
                   "%s declares its own labels, so the choice of a label column has no effect",
                   format);
    else if (options->labels > CKN_LABELS_NONE)
        cannot_follow(reader, format, "the choice of a label column");
}

/* The axes after the first are (length, channels), unless the layout says otherwise. */
static void read_three_axes(ckn_reader *reader, ckn_array array)
{
    ckn_ctx *ctx = reader->ctx;
    const ckn_load_options *options = &reader->options;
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

    const ckn_signals all = {array.shape[0], array.shape[1], array.shape[2], array.data};
    reader->records = CKN_NEW(ctx, ckn_raw_signal, all.count);
    for (int i = 0; reader->records && i < all.count; i++) {
        const ckn_mat values =
            first ? ckn_mat_transpose(ctx, ckn_signal(all, i)) : ckn_signal(all, i);
        reader->records[reader->count++] = (ckn_raw_signal){.line = i + 1, .values = values};
    }
}

static void read_two_axes(ckn_reader *reader, ckn_mat table)
{
    const ckn_grid grid = {.count = table.rows, .rows = CKN_NEW(reader->ctx, ckn_row, table.rows)};
    ckn_field *fields = CKN_NEW(reader->ctx, ckn_field, ckn_mat_size(table));
    for (int i = 0; fields && i < ckn_mat_size(table); i++) {
        fields[i].value = table.data[i];
        fields[i].kind = isnan(table.data[i]) ? CKN_FIELD_MISSING : CKN_FIELD_NUMBER;
    }
    for (int i = 0; fields && i < table.rows; i++)
        grid.rows[i] = (ckn_row){i + 1, table.cols, fields + i * table.cols, 0};
    ckn_read_grid(reader, grid);
}

static void read_npy(ckn_reader *reader, ckn_bytes bytes)
{
    const ckn_array array = ckn_npy_decode(reader, bytes);
    const int size = (int)ckn_array_size(array);
    for (int i = 0; array.data && i < size; i++)
        array.data[i] = isfinite(array.data[i]) ? array.data[i] : (double)NAN;

    const bool one_column = array.axes == 1 && reader->source.arrangement == CKN_IN_COLUMNS;
    const int count = array.axes > 1 || one_column ? array.shape[0] : 1;
    reader->unit = "row";
    if (array.axes > 3)
        ckn_reject(
            reader, 0,
            "the array has %d axes; save one of shape (count, length) or (count, length, channels)",
            array.axes);
    else if (array.axes == 3)
        read_three_axes(reader, array);
    else if (array.data)
        read_two_axes(reader, (ckn_mat){count, size / count, array.data});
}

static bool has_keyword(const char *text, const char *keyword)
{
    for (const char *at = strchr(text, '@'); at; at = strchr(at + 1, '@')) {
        const char *start = at;
        while (start > text && strchr(" \t", start[-1]))
            start--;
        if ((start == text || start[-1] == '\n') && ckn_keyword(at, keyword))
            return true;
    }
    return false;
}

static void read_text(ckn_reader *reader, ckn_bytes bytes)
{
    static const char *const keywords[] = {"data",       "relation",    "attribute",  "problemName",
                                           "classLabel", "targetLabel", "timeStamps", "univariate"};
    ckn_refuse_binary(reader, bytes);
    char *text = ckn_decode_text(reader->ctx, reader->name, bytes, reader->options.encoding);
    if (!text)
        return;

    ckn_simplify_text(text);
    const bool arff = has_keyword(text, "attribute");
    bool archive = false;
    for (int k = 0; k < CKN_LENGTH(keywords); k++)
        archive |= has_keyword(text, keywords[k]);

    const ckn_lines lines = ckn_split_lines(reader->ctx, text, !archive);
    int data = 0;
    while (data < lines.count && !ckn_keyword(lines.lines[data].text, "data"))
        data++;
    if (!archive)
        ckn_read_delimited(reader, lines);
    else if (data == lines.count)
        ckn_reject(reader, 0,
                   "there is no @data line, so the file may be cut short; get a whole copy");
    else
        (arff ? ckn_read_arff
              : ckn_read_ts)(reader, (ckn_lines){data, lines.lines},
                             (ckn_lines){lines.count - data - 1, lines.lines + data + 1});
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

    /* What the options leave open is as the earlier file had it. */
    const ckn_source like =
        options.like && options.labels != CKN_LABELS_UNSAID ? *options.like : (ckn_source){0};
    if (!options.resample)
        options.resample = like.resample;
    if (!options.channels && like.channels > 1)
        options.channels = like.channels;
    ckn_source source = {.arrangement =
                             options.arrangement ? options.arrangement : like.arrangement};
    if (source.arrangement == CKN_ARRANGEMENT_UNSAID)
        source.arrangement = CKN_IN_ROWS;

    /* For signals in rows, the table's own form says which were chosen. */
    if (source.arrangement == CKN_IN_COLUMNS) {
        source.columns = options.columns || options.drop ? options.columns : like.columns;
        source.drop = options.columns || options.drop ? options.drop : like.drop;
    }
    return (ckn_reader){ctx, name, .unit = "line", .options = options, .source = source};
}

ckn_dataset ckn_reader_run(ckn_reader *reader, ckn_bytes bytes)
{
    if (!ckn_ok(reader->ctx))
        return (ckn_dataset){0};

    if (ckn_is_npy(bytes))
        read_npy(reader, bytes);
    else
        read_text(reader, bytes);
    if (reader->options.header != CKN_HEADER_DETECT && reader->source.header == CKN_UNSAID)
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
