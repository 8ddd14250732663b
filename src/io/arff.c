/* Weka's ARFF: numeric attributes as a table, or one relational attribute with a channel a line. */
#include "io/table.h"

#include <string.h>
#include <strings.h>

typedef struct {
    int count; /* of the top-level attributes */
    ckn_field *names;
    bool *nominal;      /* or a string */
    ckn_words *classes; /* none unless it declares them */
    int bag;            /* the relational attribute; -1 without one */
    bool percent_in_words;
} arff_header;

static bool is_brace(ckn_field token, char brace)
{
    return !token.quoted && token.text[0] == brace && !token.text[1];
}

static int closing_brace(ckn_row row)
{
    int at = 0;
    while (at < row.count && !is_brace(row.fields[at], '}'))
        at++;
    return at;
}

/* By Weka's rules, and then with blanks within a name, which other writers leave unquoted. */
static ckn_words read_classes(ckn_ctx *ctx, const char *text, arff_header *header)
{
    const ckn_row strict = ckn_split_arff(ctx, text, 0, (ckn_arff_dialect){0});
    const bool percent = closing_brace(strict) == strict.count;
    header->percent_in_words |= percent;

    const char **names = CKN_NEW(ctx, const char *, 2.0 * (double)strlen(text) + 2);
    int count = 0;
    for (int blanks = 0; names && blanks < 2; blanks++) {
        const ckn_row row = ckn_split_arff(ctx, text, 0, (ckn_arff_dialect){blanks, percent});
        bool inside = false;
        for (int c = 0, end = closing_brace(row); c < end; c++) {
            if (inside && *row.fields[c].text)
                names[count++] = row.fields[c].text;
            inside |= is_brace(row.fields[c], '{');
        }
    }
    return (ckn_words){count, names};
}

static void read_attribute(ckn_reader *reader, const char *text, int line, arff_header *header)
{
    const ckn_row words =
        ckn_split_arff(reader->ctx, text, line, (ckn_arff_dialect){.percent_in_words = true});
    if (words.count < 2) {
        ckn_reject(reader, line, "the attribute has no type; write @attribute NAME numeric");
        return;
    }

    bool listed = false;
    for (int c = 1; c < words.count; c++)
        listed |= is_brace(words.fields[c], '{');
    const int at = header->count++;
    header->names[at] = words.fields[0];
    header->nominal[at] = listed || strcasecmp(words.fields[1].text, "string") == 0;
    if (listed)
        header->classes[at] = read_classes(reader->ctx, text, header);
    if (!listed && strcasecmp(words.fields[1].text, "relational") == 0)
        header->bag = at;
}

static arff_header read_header(ckn_reader *reader, ckn_lines lines)
{
    ckn_ctx *ctx = reader->ctx;
    arff_header header = {.names = CKN_NEW(ctx, ckn_field, lines.count),
                          .nominal = CKN_NEW(ctx, bool, lines.count),
                          .classes = CKN_NEW(ctx, ckn_words, lines.count),
                          .bag = -1};
    bool nested = false;
    for (int i = 0; i < lines.count && ckn_ok(ctx); i++) {
        const char *attribute = ckn_keyword(lines.lines[i].text, "attribute");
        const int bag = header.bag;
        if (attribute && !nested)
            read_attribute(reader, attribute, lines.lines[i].number, &header);
        nested = (nested || header.bag != bag) && !ckn_keyword(lines.lines[i].text, "end");
    }

    if (header.count == 0 || (header.bag >= 0 && header.count > 2))
        ckn_reject(reader, 0,
                   "the attributes do not describe a signal; declare a label, and either numeric "
                   "attributes or one relational attribute");
    return header;
}

/* The last attribute if it is nominal, as in Weka; else one that is named like labels; else the
 * only nominal one. -1 where the header does not show. */
static int declared_column(const arff_header *header)
{
    int named = -1;
    int nominal = -1;
    int nominals = 0;
    for (int c = 0; c < header->count; c++) {
        if (c != header->bag && ckn_names_labels(header->names[c].text))
            named = named < 0 || header->nominal[c] ? c : named;
        nominal = header->nominal[c] ? c : nominal;
        nominals += header->nominal[c];
    }

    const bool has_classes = nominal >= 0 && header->classes[nominal].count > 0;
    if (nominal + 1 == header->count && (has_classes || named < 0))
        return nominal;
    if (named >= 0)
        return named;
    return nominals == 1 ? nominal : -1;
}

/* Drops the weight {1}, and refuses any other. */
static ckn_row split_instance(ckn_reader *reader, ckn_line line, ckn_arff_dialect dialect)
{
    ckn_row row = ckn_split_arff(reader->ctx, line.text, line.number, dialect);
    const int open = row.count - 3;
    if (open < 1 || !is_brace(row.fields[open], '{') || !is_brace(row.fields[open + 2], '}'))
        return row;

    if (row.fields[open + 1].value != 1)
        ckn_reject(reader, row.line,
                   "instance weights such as {%.20s} are not used; remove them, and repeat a line "
                   "to give it more weight",
                   row.fields[open + 1].text);
    row.count = open;
    return row;
}

/* {index value, ...}. What it leaves out is 0, or the first of the classes. */
static ckn_row filled_in(ckn_reader *reader, const arff_header *header, ckn_row sparse)
{
    const ckn_row row = {sparse.line, header->count, CKN_NEW(reader->ctx, ckn_field, header->count),
                         0};
    if (!row.fields)
        return (ckn_row){0};
    for (int c = 0; c < row.count; c++)
        row.fields[c] =
            ckn_field_of(header->classes[c].count > 0 ? header->classes[c].items[0] : "0");

    bool sound = sparse.count % 2 == 0 && is_brace(sparse.fields[sparse.count - 1], '}');
    for (int at = 1, before = -1; sound && at + 2 < sparse.count; at += 2) {
        int column = 0;
        sound =
            ckn_parse_int(sparse.fields[at].text, &column) && column > before && column < row.count;
        if (sound)
            row.fields[column] = sparse.fields[at + 1];
        before = column;
    }

    if (!sound)
        ckn_reject(reader, row.line,
                   "this sparse line is not {index value, ...} with rising indices from 0 to %d; "
                   "it may be cut short, so complete or delete it",
                   row.count - 1);
    return row;
}

static ckn_row read_instance(ckn_reader *reader, const arff_header *header, ckn_line line)
{
    ckn_arff_dialect dialect = {.percent_in_words = header->percent_in_words};
    ckn_row row = split_instance(reader, line, dialect);
    const int count = row.count;
    if (count > 0 && is_brace(row.fields[0], '{'))
        return filled_in(reader, header, row);

    dialect.blanks_in_words = true;
    if (count != header->count)
        row = split_instance(reader, line, dialect);
    if (row.count != header->count)
        ckn_reject(reader, line.number,
                   "there are %d values for %d attributes; the line may be cut short, so "
                   "complete or delete it",
                   count, header->count);
    return ckn_ok(reader->ctx) ? row : (ckn_row){0};
}

static void read_bag(ckn_reader *reader, const arff_header *header, ckn_row row)
{
    const ckn_words texts = ckn_split(reader->ctx, row.fields[header->bag].text, '\n');
    ckn_row *rows = CKN_NEW(reader->ctx, ckn_row, texts.count);
    if (!rows)
        return;

    int channels = 0;
    for (int c = 0; c < texts.count; c++) {
        const char separator = strchr(texts.items[c], ',') ? ',' : ' ';
        if (*texts.items[c] || c == 0)
            rows[channels++] = ckn_split_row(reader->ctx, texts.items[c], row.line, separator);
    }

    ckn_raw_signal *record = &reader->records[reader->count++];
    record->line = row.line;
    if (header->count > 1)
        record->label = ckn_field_label(reader, row.fields[1 - header->bag], row.line);
    record->values = ckn_channels_of(reader, channels, rows);
}

/* The attributes' names are its header. */
static ckn_grid read_instances(ckn_reader *reader, const arff_header *header, ckn_lines lines)
{
    ckn_row *rows = CKN_NEW(reader->ctx, ckn_row, 1.0 + lines.count);
    if (!rows)
        return (ckn_grid){0};

    const int label = declared_column(header);
    ckn_grid grid = {.headers = 1,
                     .rows = rows + 1,
                     .nominal = header->nominal,
                     .declared = label >= 0,
                     .label = label};
    rows[0] = (ckn_row){.count = header->count, .fields = header->names};
    for (int i = 0; i < lines.count && ckn_ok(reader->ctx); i++) {
        const char *text = lines.lines[i].text;
        const bool label_first =
            header->nominal[0] && *text != '%' && strpbrk(text, "0123456789") && text[1] != ' ';
        if (ckn_marker_size(text) > 0 && !label_first)
            continue;

        /* Here only a question mark stands for a missing class. */
        const ckn_row row = grid.rows[grid.count++] = read_instance(reader, header, lines.lines[i]);
        for (int c = 0; c < row.count; c++)
            row.fields[c].quoted |= header->nominal[c] && strcmp(row.fields[c].text, "?") != 0;
    }
    return grid;
}

void ckn_read_arff(ckn_reader *reader, ckn_lines header_lines, ckn_lines data)
{
    const arff_header header = read_header(reader, header_lines);
    const ckn_grid grid = read_instances(reader, &header, data);
    int label = header.count > 1 ? 1 - header.bag : CKN_NO_LABELS;
    if (header.bag >= 0) {
        ckn_check_columnless(reader, "a relational attribute", label >= 0);
        reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, grid.count);
        for (int i = 0; i < grid.count && ckn_ok(reader->ctx); i++)
            read_bag(reader, &header, grid.rows[i]);
    } else {
        label = ckn_read_grid(reader, grid);
    }
    if (label < 0 || !ckn_ok(reader->ctx))
        return;

    reader->classes_declared = header.nominal[label];
    reader->task_declared = header.nominal[label] || label == grid.label;
    reader->task = header.nominal[label] ? CKN_CLASSIFICATION : CKN_REGRESSION;
    for (int i = 0; i < reader->count && header.classes[label].count > 0; i++) {
        ckn_raw_signal *record = &reader->records[i];
        record->label =
            ckn_declared_label(reader, header.classes[label], record->label, record->line);
    }
}
