/* Tells the titles and headers of a plain table from its data. */
#include "io/grid.h"

#include <math.h>
#include <string.h>

static bool is_preamble(ckn_row row, ckn_row typical)
{
    const int words = ckn_count_kind(row, CKN_CELL_WORD);
    const int numbers = ckn_count_kind(row, CKN_CELL_NUMBER);
    /* A full row with numbers in it is data, however damaged, and must not vanish as a title. */
    if (numbers == 0 ? words > 0 : words > numbers && row.count != typical.count)
        return true;
    bool dashes = numbers == 0; /* units of quantities that have none */
    for (int c = 0; c < row.count; c++)
        dashes &= !*row.cells[c].text || strcmp(row.cells[c].text, "-") == 0;
    if (dashes)
        return true;
    /* A line such as "Rows,50" above the table. */
    return row.cells[0].kind == CKN_CELL_WORD && row.count <= 3 && row.count < typical.count &&
           (typical.cells[0].kind != CKN_CELL_WORD || 2 * row.count <= typical.count);
}

static bool counts_up(ckn_row row)
{
    double next = -1;
    for (int c = 0; c < row.count; c++) {
        const double value = row.cells[c].value;
        if (row.cells[c].kind != CKN_CELL_NUMBER)
            continue;
        if (strpbrk(row.cells[c].text, ".,eE") ||
            (next < 0 ? value != 0 && value != 1 : value != next))
            return false;
        next = value + 1;
    }
    return ckn_count_kind(row, CKN_CELL_NUMBER) >= 2;
}

static bool has_fractions(const ckn_row *rows, int count)
{
    for (int i = 0; i < count; i++)
        for (int c = 0; c < rows[i].count; c++)
            if (fabs(rows[i].cells[c].value - round(rows[i].cells[c].value)) > 0)
                return true;
    return false;
}

/* Most signals turn somewhere, and an axis does not. A short one must also be even or far away. */
static bool starts_with_axis(ckn_grid grid)
{
    enum { LONG_AXIS = 7, FAR = 10 };
    const ckn_axis_signs axis = ckn_axis_in(grid.rows[0]);
    if (!axis.steady)
        return false;

    int alike = 0;
    double largest = 0;
    for (int i = 1; i < grid.count; i++) {
        const ckn_axis_signs other = ckn_axis_in(grid.rows[i]);
        alike += other.steady && other.length >= axis.length && (other.even || !axis.even);
        largest = fmax(largest, fabs(other.end));
    }
    return fabs(axis.end) > FAR * largest ||
           (2 * alike < grid.count && (axis.even || axis.length >= LONG_AXIS));
}

static bool has_word_over_numbers(ckn_grid grid)
{
    bool found = false;
    for (int c = 0; c < grid.rows[0].count; c++)
        found |= grid.rows[0].cells[c].kind == CKN_CELL_WORD &&
                 ckn_count_in_column(grid, c, CKN_CELL_NUMBER) == grid.count - 1;
    return found;
}

/* A ramp is a signal too, so an axis alone only gets a note. */
static bool is_axis_header(ckn_reader *reader, ckn_grid grid)
{
    if (!starts_with_axis(grid))
        return false;
    if (grid.count > 2 && has_word_over_numbers(grid))
        return true;

    ckn_advise(reader->ctx, CKN_SETTING_HEADER, "yes");
    ckn_warn_reading(reader,
                     "line %d rises or falls all the way to %g, as times or wavelengths do, but is "
                     "read as a signal; declare it if it is a header",
                     grid.rows[0].line, ckn_axis_in(grid.rows[0]).end);
    return false;
}

/* A training file that was said to have no header passes that on, unless this one starts with
 * words. */
static ckn_header header_choice(const ckn_reader *reader, ckn_grid grid, ckn_row typical)
{
    const ckn_source *like = reader->options.like;
    const bool follows = like && reader->options.read.labels != CKN_LABELS_UNSAID;
    if (reader->options.read.header != CKN_HEADER_DETECT || !follows)
        return reader->options.read.header;

    const bool has_words =
        reader->source.arrangement != CKN_IN_COLUMNS && is_preamble(grid.rows[0], typical);
    return like->header == CKN_SAID_NO && !has_words ? CKN_HEADER_NO : CKN_HEADER_DETECT;
}

/* Most of the row's cells are the training file's headings. Small whole numbers can be that by
 * chance, so the row must also be an axis, unless that file was said to have a header. */
static bool is_training_header(const ckn_source *like, ckn_row row)
{
    enum { TRIED = 8 };
    if (!like ||
        !(like->header == CKN_SAID_YES || (like->table.headings && ckn_axis_in(row).steady)))
        return false;

    const int tried = ckn_min(row.count, TRIED);
    int known = 0;
    for (int c = 0; like->table.headings && c < tried; c++)
        for (int at = 0; at < like->table.widest; at++)
            known += strcmp(like->table.headings[at], row.cells[c].text) == 0;
    return !like->table.headings || 2 * known > tried;
}

/* A row of numbers and a word such as "label" is a header, unless that word names a class. */
static bool is_header_of_labels(ckn_reader *reader, ckn_grid grid, int column)
{
    const ckn_row row = grid.rows[0];
    bool is_class = false;
    for (int i = 1; i < grid.count; i++)
        is_class |= strcmp(ckn_cell_at(grid.rows[i], column).text, row.cells[column].text) == 0;

    const bool like_header = ckn_axis_in(row).steady || has_word_over_numbers(grid) ||
                             ckn_count_kind(row, CKN_CELL_NUMBER) < 3 ||
                             (!has_fractions(&row, 1) && has_fractions(grid.rows, grid.count));
    if (is_class == like_header) {
        ckn_advise(reader->ctx, CKN_SETTING_HEADER, "yes");
        ckn_advise(reader->ctx, CKN_SETTING_HEADER, "no");
        ckn_reject(reader, row.line,
                   "this could be a header, or a signal of the class '%.40s'; say whether the file "
                   "has a header",
                   row.cells[column].text);
    }
    return like_header;
}

/* pandas heads its columns 0, 1, 2, ..., and people head theirs with times or wavelengths. */
static bool is_numeric_header(ckn_reader *reader, ckn_grid grid)
{
    const ckn_row row = grid.rows[0];
    for (int c = 0; c < row.count; c++)
        if (strlen(row.cells[c].text) > 1 && ckn_names_labels(row.cells[c].text))
            return is_header_of_labels(reader, grid, c);
    if (!counts_up(row))
        return is_axis_header(reader, grid);
    if (!*row.cells[0].text)
        return true;
    if (row.count < 3)
        return false;
    const bool header = has_fractions(grid.rows, grid.count);
    ckn_advise(reader->ctx, CKN_SETTING_HEADER, header ? "no" : "yes");
    ckn_warn_reading(reader, "line %d counts up from %s and is read as %s; declare it if it is %s",
                     row.line, row.cells[row.cells[0].kind != CKN_CELL_NUMBER].text,
                     header ? "a header" : "a signal", header ? "a signal" : "a header");
    return header;
}

static void take_header(ckn_grid *grid)
{
    grid->headers++;
    grid->rows++;
    grid->count--;
}

/* Empty headings at the end, as in "x1,x2,x3,", have their columns under them too. */
static void keep_empty_headings(ckn_grid grid)
{
    const ckn_row row = grid.rows[0];
    for (ckn_row *header = grid.header_rows; header < grid.header_rows + grid.headers; header++)
        if (header->count > 1 && header->count < row.count && 2 * header->count >= row.count &&
            header->count + header->trailing >= row.count + row.trailing)
            header->count = row.count;
}

static void say_headers(ckn_reader *reader, ckn_grid grid, int columns)
{
    const ckn_row header = grid.header_rows[grid.headers - 1];
    if (grid.headers > 1)
        ckn_say_guess(reader, "lines %d to %d are titles and headers", grid.header_rows[0].line,
                      header.line);
    else
        ckn_say_guess(reader, "line %d is a %s", header.line,
                      header.count + 1 < columns ? "title" : "header");
    if (header.count == columns + 1)
        ckn_say_guess(reader, "the column '%.40s' is empty", header.cells[columns].text);
    if (header.count == columns - 1 && header.count > 1)
        ckn_say_guess(reader, "there is one heading fewer than there are columns");
}

void ckn_find_headers(ckn_reader *reader, ckn_grid *grid)
{
    if (grid->count == 0)
        return;
    const ckn_row typical = grid->rows[grid->count - 1 - (grid->count - 1) / 4];
    const ckn_header choice = header_choice(reader, *grid, typical);
    if (choice != CKN_HEADER_DETECT)
        reader->source.header = choice == CKN_HEADER_YES ? CKN_SAID_YES : CKN_SAID_NO;

    while (choice != CKN_HEADER_NO && grid->count > 0 && is_preamble(grid->rows[0], typical))
        take_header(grid);
    const bool has_header = grid->headers > 0 && grid->rows[-1].count >= typical.count - 1;
    if (choice != CKN_HEADER_NO && grid->count > 1 && !has_header) {
        const bool in_comment = grid->comment_header && !ckn_axis_in(grid->rows[0]).steady;
        if ((choice == CKN_HEADER_YES && !in_comment) ||
            is_training_header(reader->options.like, grid->rows[0]) ||
            is_numeric_header(reader, *grid))
            take_header(grid);
    }

    if (grid->comment_header && (grid->headers > 0 || choice == CKN_HEADER_NO))
        ckn_places_add(&reader->comments, grid->comment_header->line);
    else if (grid->comment_header)
        *grid = (ckn_grid){.count = grid->count,
                           .headers = 1,
                           .rows = grid->rows,
                           .header_rows = grid->comment_header};

    if (grid->count > 0 && grid->headers > 0) {
        keep_empty_headings(*grid);
        say_headers(reader, *grid, typical.count);
    }
}
