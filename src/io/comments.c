/* Which lines of a plain table are its rows. */
#include "io/grid.h"

#include <string.h>

static const char SEPARATORS[] = ",;\t| ";

/* Just past the quote that closes a field; NULL when the text ends first. */
static const char *past_closing_quote(const char *text)
{
    const char *quote = strchr(text, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote ? quote + 1 : NULL;
}

static bool leaves_field_open(const char *text)
{
    for (const char *quote = strchr(text, '"'); quote; quote = strchr(quote, '"')) {
        const bool opens = quote == text || strchr(SEPARATORS, quote[-1]);
        quote = opens ? past_closing_quote(quote + 1) : quote + 1;
        if (!quote)
            return true;
    }
    return false;
}

/* The last line of the row that starts at this one. A stray quote joins nothing, because the next
 * quote does not end a field. */
static int end_of_row(ckn_lines lines, int first)
{
    enum { MOST_LINES = 100 };
    int end = first;
    const char *rest = lines.lines[first].text;
    while (leaves_field_open(rest)) {
        int next = end;
        for (rest = NULL; !rest && next + 1 < ckn_min(lines.count, first + MOST_LINES);)
            rest = past_closing_quote(lines.lines[++next].text);
        if (!rest || !strchr(SEPARATORS, *rest))
            return end;
        end = next;
    }
    return end;
}

ckn_lines ckn_join_quoted(ckn_lines lines)
{
    int count = 0;
    for (int i = 0; i < lines.count; i++) {
        const ckn_line line = lines.lines[i];
        const int end = ckn_marker_size(line.text) > 0 ? i : end_of_row(lines, i);
        for (; i < end; i++)
            lines.lines[i].text[strlen(lines.lines[i].text)] = '\n';
        if (!ckn_is_blank(line.text))
            lines.lines[count++] = line;
    }
    return (ckn_lines){count, lines.lines};
}

static int marker_of(ckn_row row)
{
    return row.fields[0].quoted ? 0 : ckn_marker_size(row.fields[0].text);
}

/* An unmarked row with numbers, from near the end; without fields if there is none. */
static ckn_row typical_row(ckn_grid grid)
{
    const int start = grid.count - 1 - (grid.count - 1) / 4;
    for (int step = 0; step < grid.count; step++) {
        const ckn_row row = grid.rows[ckn_wrap(start - step, grid.count)];
        if (!marker_of(row) &&
            ckn_count_kind(row, CKN_FIELD_NUMBER) > ckn_count_kind(row, CKN_FIELD_WORD) / 2)
            return row;
    }
    return (ckn_row){0};
}

/* A mark starts a comment, unless a full row of numbers follows it without a blank, as in the label
 * #1. Such a row could also be commented out, and one with a blank could have a label such as
 * "% fat", so the other rows must not suggest that. */
static bool is_comment(ckn_reader *reader, ckn_grid all, int at, ckn_row typical, char separator)
{
    const ckn_row row = all.rows[at];
    const char *first = row.fields[0].text;
    const char *rest = first + marker_of(row);
    const bool spaced = *rest == ' ' || *rest == '\t';
    rest += strspn(rest, " \t");
    if (reader->source.arrangement == CKN_IN_COLUMNS && row.count == typical.count && *rest &&
        !spaced)
        return false; /* labels or headings */

    const int numbers = ckn_count_kind(row, CKN_FIELD_NUMBER);
    const bool full = typical.count == 0 || row.count == typical.count || reader->options.resample;
    if (!full || numbers == 0 ||
        ckn_count_kind(row, CKN_FIELD_WORD) > 1 + ckn_count_kind(typical, CKN_FIELD_WORD) ||
        (!*rest && separator == ' ') || ckn_names_labels(rest))
        return true;

    /* Each search takes a pass over the rows, and in a long file a part of them will do. */
    enum { SEARCHED = 2000 };
    const int start = ckn_max(0, ckn_min(at - SEARCHED / 2, all.count - SEARCHED));
    all = (ckn_grid){.count = ckn_min(all.count, SEARCHED), .rows = all.rows + start};

    const ckn_source *like = reader->options.like;
    const bool commented_out =
        ckn_count_text(all, 0, rest) > 0 || (ckn_field_of(rest).kind != CKN_FIELD_WORD &&
                                             ckn_field_at(typical, 0).kind == CKN_FIELD_NUMBER);
    const bool label =
        !commented_out && (ckn_count_text(all, 0, first) > 1 || (!spaced && typical.count == 0) ||
                           (like && ckn_class_of(like->classes, first) >= 0));
    if (spaced ? label || (!commented_out && row.count == typical.count && at > 0) : !label)
        ckn_reject(
            reader, row.line,
            "this could be a comment, or a signal that starts with '%.40s'; delete the line, or "
            "put that label in double quotes",
            first);
    if (commented_out)
        ckn_remark(reader, "line %d is a comment, and its numbers are left out", row.line);
    return spaced;
}

/* numpy.savetxt writes its header as a comment, with whatever its user put between the names.
 * Prose is words between blanks too, so that needs a name for the labels, or blanks in the rows.
 * NULL unless there is a name for each column. */
static ckn_row *names_in_comment(ckn_reader *reader, ckn_line line, char separator, int columns)
{
    const char separators[] = {',', separator, ' '};
    ckn_row *names = CKN_NEW(reader->ctx, ckn_row, 1);
    line.text += ckn_marker_size(line.text);
    for (int i = 0; names && columns > 0 && i < CKN_LENGTH(separators); i++) {
        *names = ckn_split_row(reader, line, separators[i]);
        bool named = i < 2 && ckn_count_kind(*names, CKN_FIELD_NUMBER) == 0;
        for (int c = 0; c < names->count; c++)
            named |=
                ckn_names_labels(names->fields[c].text) || ckn_names_time(names->fields[c].text);
        if (names->count == columns && named)
            return names;
    }
    return NULL;
}

ckn_grid ckn_rows_without_comments(ckn_reader *reader, ckn_lines lines, char separator)
{
    ckn_ctx *ctx = reader->ctx;
    ckn_grid all = {.rows = CKN_NEW(ctx, ckn_row, lines.count)};
    for (int i = 0; all.rows && i < lines.count; i++) {
        all.rows[all.count] = ckn_split_row(reader, lines.lines[i], separator);
        lines.lines[all.count] = lines.lines[i];
        all.count += all.rows[all.count].count > 0;
    }

    ckn_grid grid = {.rows = CKN_NEW(ctx, ckn_row, all.count)};
    const ckn_row typical = typical_row(all);
    for (int i = 0; grid.rows && i < all.count && ckn_ok(ctx); i++) {
        const ckn_row row = all.rows[i];
        if (!marker_of(row) || !is_comment(reader, all, i, typical, separator)) {
            grid.rows[grid.count++] = row;
            continue;
        }

        if (grid.count == 0)
            grid.comment_header =
                names_in_comment(reader, lines.lines[i], separator, typical.count);
    }
    return grid;
}
