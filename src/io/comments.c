/* Which lines of a plain table are comments, and which its rows. */
#include "io/table.h"

#include <string.h>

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
 * Without fields unless there is a name for each column. */
static ckn_row names_in_comment(ckn_ctx *ctx, const char *text, int line, char separator,
                                int columns)
{
    const char separators[] = {',', separator, ' '};
    text += ckn_marker_size(text);
    for (int i = 0; i < CKN_LENGTH(separators); i++) {
        const ckn_row names = ckn_split_row(ctx, text, line, separators[i]);
        bool named = i < 2 && ckn_count_kind(names, CKN_FIELD_NUMBER) == 0;
        for (int c = 0; c < names.count; c++)
            named |= ckn_names_labels(names.fields[c].text) || ckn_names_time(names.fields[c].text);
        if (names.count == columns && named)
            return names;
    }
    return (ckn_row){0};
}

ckn_grid ckn_rows_without_comments(ckn_reader *reader, ckn_lines lines, char separator)
{
    ckn_ctx *ctx = reader->ctx;
    ckn_grid all = {.rows = CKN_NEW(ctx, ckn_row, lines.count)};
    const char **texts = CKN_NEW(ctx, const char *, lines.count);
    ckn_row *kept = CKN_NEW(ctx, ckn_row, 1.0 + lines.count);
    if (!kept)
        return (ckn_grid){0};

    for (int i = 0; i < lines.count; i++) {
        texts[all.count] = lines.lines[i].text;
        all.rows[all.count] =
            ckn_split_row(ctx, texts[all.count], lines.lines[i].number, separator);
        all.count += all.rows[all.count].count > 0;
    }

    ckn_grid grid = {.rows = kept + 1};
    const ckn_row typical = typical_row(all);
    for (int i = 0; i < all.count && ckn_ok(ctx); i++)
        if (!marker_of(all.rows[i]) || !is_comment(reader, all, i, typical, separator))
            grid.rows[grid.count++] = all.rows[i];
        else if (grid.count == 0)
            grid.rows[-1] =
                names_in_comment(ctx, texts[i], all.rows[i].line, separator, typical.count);
    return grid;
}
