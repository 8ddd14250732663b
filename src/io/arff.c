/* Weka's ARFF: numeric attributes as a table, or one relational attribute with a channel a line. */
#include "io/grid.h"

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

static int closing_brace(ckn_row row)
{
    int at = 0;
    while (at < row.count && !ckn_is_brace(row.fields[at], '}'))
        at++;
    return at;
}

/* By Weka's rules, and then with blanks within a name, which other writers leave unquoted. */
static ckn_words read_classes(ckn_reader *reader, ckn_line line, arff_header *header)
{
    const ckn_row strict = ckn_arff_tokens(reader, line, (ckn_arff_dialect){0});
    const bool percent = closing_brace(strict) == strict.count;
    header->percent_in_words |= percent;

    const char **names = CKN_NEW(reader->ctx, const char *, 2.0 * (double)strlen(line.text) + 2);
    int count = 0;
    for (int blanks = 0; names && blanks < 2; blanks++) {
        const ckn_row row = ckn_arff_tokens(reader, line, (ckn_arff_dialect){blanks, percent});
        bool inside = false;
        for (int c = 0, end = closing_brace(row); c < end; c++) {
            if (inside && *row.fields[c].text)
                names[count++] = row.fields[c].text;
            inside |= ckn_is_brace(row.fields[c], '{');
        }
    }
    return (ckn_words){count, names};
}

static void read_attribute(ckn_reader *reader, ckn_line line, arff_header *header)
{
    const ckn_row words =
        ckn_arff_tokens(reader, line, (ckn_arff_dialect){.percent_in_words = true});
    if (words.count < 2) {
        ckn_reject(reader, line.number, "the attribute has no type; write @attribute NAME numeric");
        return;
    }

    bool listed = false;
    for (int c = 1; c < words.count; c++)
        listed |= ckn_is_brace(words.fields[c], '{');
    const int at = header->count++;
    header->names[at] = words.fields[0];
    header->nominal[at] = listed || strcasecmp(words.fields[1].text, "string") == 0;
    if (listed)
        header->classes[at] = read_classes(reader, line, header);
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
        char *attribute = ckn_keyword(lines.lines[i], "attribute");
        const int bag = header.bag;
        if (attribute && !nested)
            read_attribute(reader, (ckn_line){attribute, lines.lines[i].number}, &header);
        nested = (nested || header.bag != bag) && !ckn_keyword(lines.lines[i], "end");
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

/* Drops {1}, and refuses any other weight. */
static ckn_row without_weight(ckn_reader *reader, ckn_row row)
{
    const int open = row.count - 3;
    if (open < 1 || !ckn_is_brace(row.fields[open], '{') ||
        !ckn_is_brace(row.fields[open + 2], '}'))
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

    bool sound = sparse.count % 2 == 0 && ckn_is_brace(sparse.fields[sparse.count - 1], '}');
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
    ckn_row row = without_weight(reader, ckn_arff_tokens(reader, line, dialect));
    const int count = row.count;
    if (count > 0 && ckn_is_brace(row.fields[0], '{'))
        return filled_in(reader, header, row);

    dialect.blanks_in_words = true;
    if (count != header->count)
        row = without_weight(reader, ckn_arff_tokens(reader, line, dialect));
    if (row.count != header->count)
        ckn_reject(reader, line.number,
                   "there are %d values for %d attributes; the line may be cut short, so "
                   "complete or delete it",
                   count, header->count);
    return ckn_ok(reader->ctx) ? row : (ckn_row){0};
}

static void read_bag(ckn_reader *reader, const arff_header *header, ckn_row row)
{
    ckn_text text = ckn_text_new(reader->ctx);
    ckn_text_add(&text, "%s", row.fields[header->bag].text);
    ckn_row *rows = CKN_NEW(reader->ctx, ckn_row, (double)text.size / 2 + 1);
    if (!rows)
        return;

    int channels = 0;
    for (char *rest = text.data; rest;) {
        char *channel = strsep(&rest, "\n");
        if (*channel || channels == 0)
            rows[channels++] = ckn_split_row(reader, (ckn_line){channel, row.line},
                                             strchr(channel, ',') ? ',' : ' ');
    }

    const ckn_field label = header->count > 1
                                ? ckn_field_label(reader, row.fields[1 - header->bag], row.line)
                                : (ckn_field){0};
    ckn_add_channels(reader, channels, rows, label);
}

static ckn_grid read_instances(ckn_reader *reader, const arff_header *header, ckn_lines lines)
{
    ckn_grid grid = {.rows = CKN_NEW(reader->ctx, ckn_row, lines.count)};
    for (int i = 0; i < lines.count && ckn_ok(reader->ctx); i++) {
        const char *text = lines.lines[i].text + strspn(lines.lines[i].text, " \t");
        const bool label_first =
            header->nominal[0] && *text != '%' && strpbrk(text, "0123456789") && text[1] != ' ';
        if (!*text || (ckn_marker_size(text) > 0 && !label_first))
            continue;

        /* Here only a question mark stands for a missing class. */
        const ckn_row row = grid.rows[grid.count++] = read_instance(reader, header, lines.lines[i]);
        for (int c = 0; c < row.count; c++)
            row.fields[c].quoted |= header->nominal[c] && strcmp(row.fields[c].text, "?") != 0;
    }
    return grid;
}

static void take_declared_labels(ckn_reader *reader, const arff_header *header, int column,
                                 bool declared)
{
    reader->task_declared = header->nominal[column] || declared;
    reader->task = header->nominal[column] ? CKN_CLASSIFICATION : CKN_REGRESSION;
    reader->classes_declared = header->nominal[column];
    for (int i = 0; i < reader->count && header->classes[column].count > 0; i++) {
        ckn_raw_signal *record = &reader->records[i];
        record->label =
            ckn_declared_label(reader, header->classes[column], record->label, record->line);
    }
}

void ckn_read_arff(ckn_reader *reader, ckn_lines lines)
{
    const int data = ckn_find_data(reader, lines);
    const arff_header header = read_header(reader, (ckn_lines){data, lines.lines});
    if (!ckn_ok(reader->ctx))
        return;

    ckn_grid grid = read_instances(reader, &header,
                                   (ckn_lines){lines.count - data - 1, lines.lines + data + 1});
    ckn_row names = {.count = header.count, .fields = header.names};
    grid.headers = 1;
    grid.header_rows = &names;
    grid.nominal = header.nominal;
    grid.label = declared_column(&header);
    grid.declared = grid.label >= 0;

    int label = header.count > 1 ? 1 - header.bag : -1;
    if (header.bag >= 0) {
        ckn_check_columnless(reader, "a relational attribute", header.count > 1);
        reader->records = CKN_NEW(reader->ctx, ckn_raw_signal, grid.count);
        for (int i = 0; i < grid.count && ckn_ok(reader->ctx); i++)
            read_bag(reader, &header, grid.rows[i]);
    } else if (ckn_ok(reader->ctx)) {
        label = ckn_read_grid(reader, grid);
    }

    if (label >= 0 && ckn_ok(reader->ctx))
        take_declared_labels(reader, &header, label, label == grid.label);
}
