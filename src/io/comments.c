/* Which lines of a plain table are its rows. */
#include "io/grid.h"

#include <string.h>

static const char SEPARATORS[] = ",;\t| ";

/* Just past the quote that closes a cell; NULL when the text ends first. */
static const char *past_closing_quote(const char *text)
{
    const char *quote = strchr(text, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote ? quote + 1 : NULL;
}

static bool leaves_cell_open(const char *text)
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
 * quote does not end a cell. */
static int end_of_row(ckn_lines lines, int first)
{
    enum { MOST_LINES = 100 };
    int end = first;
    const char *rest = lines.lines[first].text;
    while (leaves_cell_open(rest)) {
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
    return row.cells[0].quoted ? 0 : ckn_marker_size(row.cells[0].text);
}

/* An unmarked row with numbers, from near the end; without cells if there is none. */
static ckn_row typical_row(ckn_grid grid)
{
    const int start = grid.count - 1 - (grid.count - 1) / 4;
    for (int step = 0; step < grid.count; step++) {
        const ckn_row row = grid.rows[ckn_wrap(start - step, grid.count)];
        if (!marker_of(row) &&
            ckn_count_kind(row, CKN_CELL_NUMBER) > ckn_count_kind(row, CKN_CELL_WORD) / 2)
            return row;
    }
    return (ckn_row){0};
}

static bool could_be_data(const ckn_reader *reader, ckn_row row, ckn_row typical)
{
    if (reader->source.arrangement == CKN_IN_COLUMNS && row.count == typical.count)
        return true; /* a row of labels */

    const int words = ckn_count_kind(row, CKN_CELL_WORD);
    return ckn_count_kind(row, CKN_CELL_NUMBER) > 0 &&
           words <= 1 + ckn_count_kind(typical, CKN_CELL_WORD) &&
           (row.count > 2 || row.count == typical.count);
}

static bool starts_another_row(ckn_grid grid, const char *text)
{
    enum { ENOUGH = 2000 };
    bool found = false;
    for (int i = 0; i < grid.count && !found; i += 1 + grid.count / ENOUGH)
        found = strcmp(grid.rows[i].cells[0].text, text) == 0;
    return found;
}

/* A row that is commented out is a sound row behind its marker, and a label such as #1 is not. */
static bool starts_with_label(const ckn_reader *reader, ckn_grid grid, ckn_row row, ckn_row typical,
                              char separator)
{
    const char *rest = row.cells[0].text + marker_of(row);
    if (*rest == ' ' || *rest == '\t' || (!*rest && separator == ' ') || ckn_names_labels(rest))
        return false;
    if (typical.count == 0)
        return true;

    const bool heads =
        row.line == grid.rows[0].line && ckn_axis_in(row).steady && ckn_axis_in(row).even;
    const bool number =
        ckn_cell_of(rest).kind != CKN_CELL_WORD && ckn_count_kind(row, CKN_CELL_NUMBER) > 0;
    return (row.count == typical.count || reader->options.read.resample) && !heads &&
           !(number && typical.cells[0].kind != CKN_CELL_WORD) && !starts_another_row(grid, rest);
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
        const bool words = i < 2 && ckn_count_kind(*names, CKN_CELL_NUMBER) == 0;
        if (names->count == columns && (words || ckn_has_label_heading(*names)))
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
    ckn_places dropped = {0};
    ckn_places kept = {0};
    for (int i = 0; grid.rows && i < all.count; i++) {
        const ckn_row row = all.rows[i];
        const bool like_data = marker_of(row) && could_be_data(reader, row, typical);
        if (!marker_of(row) ||
            (like_data && starts_with_label(reader, all, row, typical, separator))) {
            grid.rows[grid.count++] = row;
            if (like_data)
                ckn_places_add(&kept, row.line);
            continue;
        }

        const bool above_rows = grid.count == 0 && i + 1 < all.count && !marker_of(all.rows[i + 1]);
        if (above_rows)
            grid.comment_header =
                names_in_comment(reader, lines.lines[i], separator, typical.count);
        if (!above_rows || !grid.comment_header)
            ckn_places_add(like_data ? &dropped : &reader->comments, row.line);
    }

    if (kept.count > 0)
        ckn_say_guess(reader,
                      "the comment mark in %s is read as part of a label (put a blank after it to "
                      "make a comment)",
                      ckn_places_text(ctx, "line", kept));
    if (dropped.count > 0)
        ckn_warn_reading(reader,
                         "a row of numbers is skipped as a comment in %s; if the mark is part of a "
                         "label, put the label in double quotes",
                         ckn_places_text(ctx, "line", dropped));
    return grid;
}
