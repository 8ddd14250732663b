/* The .ts and .arff files of the UCR and UEA archives. */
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

/* The index of the @data line. */
static int find_data(ckn_reader *reader, ckn_lines lines)
{
    int data = 0;
    while (data < lines.count && !ckn_keyword(lines.lines[data], "data"))
        data++;
    if (data == lines.count)
        ckn_reject(reader, 0,
                   "there is no @data line, so the file may be cut short; get a whole copy");
    return data;
}

void ckn_read_channels(ckn_reader *reader, ckn_line line, const char *label)
{
    int channels = 1;
    for (const char *c = line.text; *c; c++)
        channels += *c == ':';
    ckn_mat values = {0};
    char *rest = line.text;
    for (int c = 0; c < channels && ckn_ok(reader->ctx); c++) {
        const ckn_row row = ckn_split_row(reader, (ckn_line){strsep(&rest, ":"), line.number}, ',');
        if (c == 0)
            values = ckn_mat_new(reader->ctx, row.count, channels);
        if (row.count != values.rows)
            ckn_reject(
                reader, line.number,
                "channel %d has %d values and channel 1 has %d; the line may be cut short, so "
                "complete or delete it",
                c + 1, row.count, values.rows);
        for (int u = 0; u < ckn_min(row.count, values.rows); u++)
            CKN_AT(values, u, c) = ckn_cell_value(reader, row.cells[u], line.number, u);
    }
    reader->records[reader->count++] = (ckn_raw_signal){line.number, values, label};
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

/* The declared spelling of a label. A label that is not declared is a sign of a cut line. */
static const char *declared_label(ckn_reader *reader, ckn_row classes, ckn_cell cell, int line)
{
    if (classes.count == 0)
        return ckn_cell_label(reader, cell, line);
    for (int exact = 1; exact >= 0; exact--)
        for (int c = 0; c < classes.count; c++)
            if (classes.cells[c].value == cell.value ||
                (exact ? strcmp : strcasecmp)(classes.cells[c].text, cell.text) == 0)
                return ckn_cell_label(reader, classes.cells[c], line);
    ckn_reject(
        reader, line,
        "the label '%.40s' is not one that the header declares; complete the line, or declare it",
        cell.text);
    return "";
}

typedef struct {
    bool stamps, unequal;
    int length, channels; /* 0 when not declared */
    ckn_row classes;
} ts_header;

static ts_header read_ts_header(ckn_reader *reader, ckn_lines lines)
{
    ts_header header = {0};
    for (int i = 0; i < lines.count; i++) {
        const ckn_line line = lines.lines[i];
        char *classes = ckn_keyword(line, "classLabel");
        const char *equal = ckn_keyword(line, "equalLength");
        const char *length = ckn_keyword(line, "seriesLength");
        const char *channels = ckn_keyword(line, "dimensions");
        header.stamps |= says_true(ckn_keyword(line, "timeStamps"));
        header.unequal |= equal && !says_true(equal);
        if ((length && !ckn_parse_int(length, &header.length)) ||
            (channels && !ckn_parse_int(channels, &header.channels)))
            ckn_reject(reader, line.number, "this size is not a whole number; correct it");
        if (says_true(classes))
            header.classes =
                ckn_split_row(reader, (ckn_line){classes + strlen("true"), line.number}, ' ');
        if (says_true(classes) || says_true(ckn_keyword(line, "targetLabel"))) {
            reader->task_declared = true;
            reader->task = says_true(classes) ? CKN_CLASSIFICATION : CKN_REGRESSION;
        }
    }
    return header;
}

void ckn_read_ts(ckn_reader *reader, ckn_lines lines)
{
    const int data = find_data(reader, lines);
    const ts_header header = read_ts_header(reader, (ckn_lines){data, lines.lines});
    if (header.stamps)
        ckn_note(reader->ctx,
                 "%s: the time stamps are dropped, and the values taken as evenly spaced",
                 reader->name);
    reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, lines.count);
    for (int i = data + 1; i < lines.count && ckn_ok(reader->ctx); i++) {
        const ckn_line line = lines.lines[i];
        if (header.stamps)
            blank_stamps(line.text);
        char *colon = strrchr(line.text, ':');
        const char *label = NULL;
        if (reader->task_declared && !colon)
            ckn_reject(
                reader, line.number,
                "there is no ':' and label; the line may be cut short, so complete or delete it");
        if (reader->task_declared && colon) {
            *colon = '\0';
            label = declared_label(reader, header.classes, ckn_cell_of(ckn_trim(colon + 1)),
                                   line.number);
        }
        ckn_read_channels(reader, line, label);
        const ckn_mat values = reader->records[reader->count - 1].values;
        if ((header.length && !header.unequal && values.rows != header.length) ||
            (header.channels && values.cols != header.channels))
            ckn_reject(reader, line.number,
                       "%d values in each of %d channels are not what the header declares; correct "
                       "one of the two",
                       values.rows, values.cols);
    }
}

typedef struct {
    ckn_row names; /* of the top-level attributes */
    bool relational;
    int label; /* negative without one */
    ckn_row classes;
} arff_header;

static void read_attribute(ckn_reader *reader, ckn_line line, arff_header *header)
{
    const ckn_row words = ckn_split_row(reader, line, ' ');
    char *open = strchr(line.text, '{');
    if (words.count < 2 && !open) {
        ckn_reject(reader, line.number, "the attribute has no type; write @attribute NAME numeric");
        return;
    }
    if (words.count == 0)
        return;
    const char *type = open ? "nominal" : words.cells[1].text;
    const bool classes = open || strcasecmp(type, "string") == 0;
    header->relational |= strcasecmp(type, "relational") == 0;
    if (classes || (header->label < 0 && strlen(words.cells[0].text) > 1 &&
                    ckn_names_labels(words.cells[0].text))) {
        header->label = header->names.count;
        reader->task_declared = true;
        reader->task = classes ? CKN_CLASSIFICATION : CKN_REGRESSION;
    }
    if (open) {
        open[strcspn(open, "}")] = '\0';
        header->classes = ckn_split_row(reader, (ckn_line){open + 1, line.number}, ',');
    }
    header->names.cells[header->names.count++] = words.cells[0];
}

static arff_header read_arff_header(ckn_reader *reader, ckn_lines lines)
{
    arff_header header = {.names.cells = CKN_NEW(reader->ctx, ckn_cell, lines.count), .label = -1};
    bool nested = false;
    for (int i = 0; header.names.cells && i < lines.count; i++) {
        char *attribute = ckn_keyword(lines.lines[i], "attribute");
        const bool before = header.relational;
        if (attribute && !nested)
            read_attribute(reader, (ckn_line){attribute, lines.lines[i].number}, &header);
        nested = (nested || header.relational != before) && !ckn_keyword(lines.lines[i], "end");
    }
    return header;
}

/* The channels are one quoted cell, with the two characters \n between them. */
static void read_relational(ckn_reader *reader, ckn_row row, int label)
{
    const ckn_cell bag = row.cells[label == 0 && row.count > 1];
    ckn_text text = ckn_text_new(reader->ctx);
    ckn_text_add(&text, "%s", bag.text);
    if (!ckn_ok(reader->ctx))
        return;
    for (char *mark = strstr(text.data, "\\n"); mark; mark = strstr(mark, "\\n")) {
        mark[0] = ' ';
        mark[1] = ':';
    }
    ckn_read_channels(reader, (ckn_line){text.data, row.line},
                      row.count > 1 ? ckn_cell_label(reader, row.cells[label != 0], row.line)
                                    : NULL);
}

void ckn_read_arff(ckn_reader *reader, ckn_lines lines)
{
    const int data = find_data(reader, lines);
    arff_header header = read_arff_header(reader, (ckn_lines){data, lines.lines});
    ckn_grid grid = {.headers = 1,
                     .rows = CKN_NEW(reader->ctx, ckn_row, lines.count),
                     .header_rows = &header.names,
                     .declared = header.label >= 0,
                     .label = header.label};
    reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, lines.count);
    if (header.names.count == 0 || (header.relational && header.names.count > 2))
        ckn_reject(reader, 0,
                   "these attributes are not a signal; give numeric ones, or one relational one, "
                   "and a label");
    for (int i = data + 1; i < lines.count && ckn_ok(reader->ctx); i++) {
        const ckn_row row = grid.rows[grid.count++] = ckn_split_row(reader, lines.lines[i], ',');
        if (*lines.lines[i].text == '{')
            ckn_reject(reader, row.line,
                       "sparse ARFF is not read; save the file in the dense form");
        if (row.count != header.names.count)
            ckn_reject(reader, row.line,
                       "there are %d values for %d attributes; the line may be cut short, so "
                       "complete or delete it",
                       row.count, header.names.count);
        if (!ckn_ok(reader->ctx))
            return;
        if (header.classes.count > 0)
            row.cells[header.label] = ckn_cell_of(
                declared_label(reader, header.classes, row.cells[header.label], row.line));
        if (header.relational)
            read_relational(reader, row, header.label);
    }
    if (!header.relational)
        ckn_read_grid(reader, grid);
}
