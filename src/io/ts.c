/* The .ts files of the UCR and UEA archives, and what ARFF shares with them. */
#include "io/reader.h"

#include <string.h>
#include <strings.h>

char *ckn_keyword(ckn_line line, const char *keyword)
{
    char *text = ckn_trim(line.text);
    const size_t size = strlen(keyword);
    if (*text != '@' || strncasecmp(text + 1, keyword, size) != 0 || !strchr(" \t", text[size + 1]))
        return NULL;
    return ckn_trim(text + 1 + size);
}

int ckn_find_data(ckn_reader *reader, ckn_lines lines)
{
    int data = 0;
    while (data < lines.count && !ckn_keyword(lines.lines[data], "data"))
        data++;
    if (data == lines.count)
        ckn_reject(reader, 0,
                   "there is no @data line, so the file may be cut short; get a whole copy");
    return data;
}

void ckn_add_channels(ckn_reader *reader, int channels, const ckn_row *rows, ckn_field label)
{
    const int line = rows[0].line;
    const ckn_mat values = ckn_mat_new(reader->ctx, rows[0].count, channels);
    for (int c = 0; c < channels && ckn_ok(reader->ctx); c++) {
        if (rows[c].count != values.rows)
            ckn_reject(
                reader, line,
                "channel %d has %d values and channel 1 has %d; the line may be cut short, so "
                "complete or delete it",
                c + 1, rows[c].count, values.rows);
        for (int u = 0; u < ckn_min(rows[c].count, values.rows); u++)
            CKN_AT(values, u, c) = ckn_field_value(reader, rows[c].fields[u], line, u);
    }
    reader->records[reader->count++] = (ckn_raw_signal){line, values, label};
}

/* Channels have ':' between them and ',' within. */
static void read_channels(ckn_reader *reader, ckn_line line, ckn_field label)
{
    int channels = 1;
    for (const char *c = line.text; *c; c++)
        channels += *c == ':';

    ckn_row *rows = CKN_NEW(reader->ctx, ckn_row, channels);
    char *rest = line.text;
    for (int c = 0; rows && c < channels; c++)
        rows[c] = ckn_split_row(reader, (ckn_line){strsep(&rest, ":"), line.number}, ',');
    if (rows)
        ckn_add_channels(reader, channels, rows, label);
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

static ckn_words texts_of(ckn_ctx *ctx, ckn_row row)
{
    const char **texts = CKN_NEW(ctx, const char *, row.count);
    for (int c = 0; texts && c < row.count; c++)
        texts[c] = row.fields[c].text;
    return (ckn_words){texts ? row.count : 0, texts};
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
        const ckn_line line = lines.lines[i];
        char *classes = ckn_keyword(line, "classLabel");
        const char *equal = ckn_keyword(line, "equalLength");
        const char *length = ckn_keyword(line, "seriesLength");
        const char *plural = ckn_keyword(line, "dimensions");
        const char *channels = plural ? plural : ckn_keyword(line, "dimension");
        header.stamps |= says_true(ckn_keyword(line, "timeStamps"));
        header.unequal |= equal && !says_true(equal);
        if ((length && !ckn_parse_int(length, &header.length)) ||
            (channels && !ckn_parse_int(channels, &header.channels)))
            ckn_reject(reader, line.number, "this size is not a whole number; correct it");
        if (says_true(classes))
            header.classes = texts_of(
                reader->ctx,
                ckn_split_row(reader, (ckn_line){classes + strlen("true"), line.number}, ' '));
        if (says_true(classes) || says_true(ckn_keyword(line, "targetLabel"))) {
            reader->task_declared = true;
            reader->task = says_true(classes) ? CKN_CLASSIFICATION : CKN_REGRESSION;
        }
    }
    return header;
}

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
    if (colon &&
        (reader->task_declared || ckn_is_blank(colon + 1))) /* aeon ends every channel so */
        *colon = '\0';

    read_channels(reader, line, label);
    if (!ckn_ok(reader->ctx))
        return;
    const ckn_mat values = reader->records[reader->count - 1].values;
    if ((header->length && !header->unequal && values.rows != header->length) ||
        (header->channels && values.cols != header->channels))
        ckn_reject(reader, line.number,
                   "%d values in each of %d channels are not what the header declares; correct "
                   "one of the two",
                   values.rows, values.cols);
}

void ckn_read_ts(ckn_reader *reader, ckn_lines lines)
{
    const int data = ckn_find_data(reader, lines);
    const ts_header header = read_ts_header(reader, (ckn_lines){data, lines.lines});
    ckn_check_columnless(reader, "a .ts file", reader->task_declared);
    if (header.stamps)
        ckn_remark(reader, "the time stamps are dropped, and the values taken as evenly spaced");

    reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, lines.count);
    for (int i = data + 1; i < lines.count && ckn_ok(reader->ctx); i++) {
        const ckn_line line = {ckn_trim(lines.lines[i].text), lines.lines[i].number};
        if (*line.text && ckn_marker_size(line.text) == 0)
            read_case(reader, &header, line);
    }
}
