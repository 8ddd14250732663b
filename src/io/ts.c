/* The .ts files of the UCR and UEA archives, and what ARFF shares with them. */
#include "io/reader.h"

#include <string.h>
#include <strings.h>

ckn_mat ckn_channels_of(ckn_reader *reader, int channels, const ckn_row *rows)
{
    const ckn_mat values = ckn_mat_new(reader->ctx, rows[0].count, channels);
    for (int c = 0; c < channels; c++) {
        if (rows[c].count != values.rows)
            ckn_reject(reader, rows[c].line,
                       "channel %d has %d values and channel 1 has %d; the line may be cut short, "
                       "so complete or delete it",
                       c + 1, rows[c].count, values.rows);
        for (int u = 0; u < ckn_min(rows[c].count, values.rows); u++)
            CKN_AT(values, u, c) = ckn_field_value(reader, rows[c].fields[u], rows[c].line, u);
    }
    return values;
}

/* (stamp,value) becomes the value. A stamp may hold colons, but no comma. */
static void blank_stamps(char *text)
{
    for (char *open = strchr(text, '('); open; open = strchr(open, '(')) {
        const size_t stamp = strcspn(open, ",)");
        char *close = strchr(open, ')');
        if (!close || open[stamp] != ',')
            return;
        memset(open, ' ', stamp + 1);
        *close = ' ';
    }
}

static bool says_true(const char *value)
{
    return value && strncasecmp(value, "true", 4) == 0;
}

/* aeon declares the class "left hand" as two words, with nothing around them. */
static bool is_run_of_words(ckn_ctx *ctx, ckn_words classes, const char *label)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_words words = ckn_split(ctx, label, ' ');
    bool declared = words.count > 1;
    for (int w = 0; w < words.count; w++)
        declared &= ckn_class_of(classes, words.items[w]) >= 0;
    ckn_scope_end(ctx, scope);
    return declared;
}

/* A label that is not declared is a sign of a cut line. */
ckn_field ckn_declared_label(ckn_reader *reader, ckn_words classes, ckn_field field, int line)
{
    if (classes.count == 0)
        return ckn_field_label(reader, field, line);

    int found = ckn_class_of(classes, field.text);
    for (int c = 0; c < classes.count && found < 0; c++)
        found = strcasecmp(classes.items[c], field.text) == 0 ? c : found;
    reader->classes_declared = true;
    if (found >= 0)
        return ckn_field_of(classes.items[found]);

    if (strcmp(field.text, "?") == 0)
        return ckn_field_label(reader, ckn_field_of("?"), line);
    ckn_reject(
        reader, line,
        "the label '%.40s' is not one that the header declares; complete the line, or declare it",
        field.text);
    return field;
}

typedef struct {
    bool stamps, unequal;
    int length, channels; /* 0 when not declared */
    ckn_words classes;
} ts_header;

static ts_header read_ts_header(ckn_reader *reader, ckn_lines lines)
{
    ts_header header = {0};
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.lines[i].text;
        const char *classes = ckn_keyword(line, "classLabel");
        const char *equal = ckn_keyword(line, "equalLength");
        const char *length = ckn_keyword(line, "seriesLength");
        const char *plural = ckn_keyword(line, "dimensions");
        const char *channels = plural ? plural : ckn_keyword(line, "dimension");
        header.stamps |= says_true(ckn_keyword(line, "timeStamps"));
        header.unequal |= equal && !says_true(equal);
        if ((length && !ckn_parse_int(length, &header.length)) ||
            (channels && !ckn_parse_int(channels, &header.channels)))
            ckn_reject(reader, lines.lines[i].number,
                       "this size is not a whole number; correct it");
        if (says_true(classes))
            header.classes = ckn_texts_of(
                reader->ctx, ckn_split_row(reader->ctx, classes + strlen("true"), 0, ' '));
        if (says_true(classes) || says_true(ckn_keyword(line, "targetLabel"))) {
            reader->task_declared = true;
            reader->task = says_true(classes) ? CKN_CLASSIFICATION : CKN_REGRESSION;
        }
    }
    return header;
}

/* Channels have ':' between them and ',' within. */
static void read_case(ckn_reader *reader, const ts_header *header, ckn_line line)
{
    if (header->stamps)
        blank_stamps(line.text);

    char *colon = strrchr(line.text, ':');
    ckn_field label = {0};
    if (reader->task_declared && !colon)
        ckn_reject(
            reader, line.number,
            "there is no ':' and label; the line may be cut short, so complete or delete it");
    if (reader->task_declared && colon) {
        label = ckn_field_of(ckn_trim(colon + 1));
        if (!is_run_of_words(reader->ctx, header->classes, label.text))
            label = ckn_declared_label(reader, header->classes, label, line.number);
    }
    if (colon && (reader->task_declared || !colon[1])) /* aeon ends every channel so */
        *colon = '\0';

    const ckn_words channels = ckn_split(reader->ctx, line.text, ':');
    ckn_row *rows = CKN_NEW(reader->ctx, ckn_row, channels.count);
    if (!rows)
        return;
    for (int c = 0; c < channels.count; c++)
        rows[c] = ckn_split_row(reader->ctx, channels.items[c], line.number, ',');

    const ckn_mat values = ckn_channels_of(reader, channels.count, rows);
    reader->records[reader->count++] = (ckn_raw_signal){line.number, values, label};
    if ((header->length && !header->unequal && values.rows != header->length) ||
        (header->channels && values.cols != header->channels))
        ckn_reject(reader, line.number,
                   "%d values in each of %d channels are not what the header declares; correct "
                   "one of the two",
                   values.rows, values.cols);
}

void ckn_read_ts(ckn_reader *reader, ckn_lines header_lines, ckn_lines data)
{
    const ts_header header = read_ts_header(reader, header_lines);
    ckn_check_columnless(reader, "a .ts file", reader->task_declared);
    if (header.stamps)
        ckn_remark(reader, "the time stamps are dropped, and the values taken as evenly spaced");

    reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, data.count);
    for (int i = 0; i < data.count && ckn_ok(reader->ctx); i++)
        if (ckn_marker_size(data.lines[i].text) == 0)
            read_case(reader, &header, data.lines[i]);
}
