/* What a table's values say about one of its columns or rows. */
#include "io/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A step this many times the usual one between neighbours is no part of a signal. */
static const double JUMP = 5;
/* Of the step of an even grid, which is rounded when it is printed. */
static const double GRID_SLACK = 0.02;

bool ckn_numbers_rows(ckn_grid grid)
{
    const double first = grid.rows[0].cells[0].value;
    bool counts = first == 0 || first == 1;
    for (int i = 0; i < grid.count; i++)
        counts &= grid.rows[i].cells[0].value == first + i;
    return counts;
}

int ckn_count_in_column(ckn_grid grid, int column, ckn_cell_kind kind)
{
    int count = 0;
    for (int i = 0; i < grid.count; i++)
        count += ckn_cell_at(grid.rows[i], column).kind == kind;
    return count;
}

static int count_blanks(ckn_grid grid, int column)
{
    int count = 0;
    for (int i = 0; i < grid.count; i++) {
        const char *text = ckn_cell_at(grid.rows[i], column).text;
        count += text && !*text;
    }
    return count;
}

bool ckn_is_empty_column(ckn_grid grid, int column)
{
    return count_blanks(grid, column) == grid.count;
}

/* Beside other words, "none" is a word too, and not a missing value. */
bool ckn_mostly_words(ckn_grid grid, int column)
{
    const int numbers = ckn_count_in_column(grid, column, CKN_CELL_NUMBER);
    return ckn_count_in_column(grid, column, CKN_CELL_WORD) > 0 &&
           2 * (numbers + count_blanks(grid, column)) < grid.count;
}

int ckn_column_of_words(const ckn_sheet *sheet)
{
    const ckn_row row = sheet->grid.rows[0];
    for (int c = 0; sheet->grid.count > 1 && c < row.count; c++)
        if (row.cells[c].kind != CKN_CELL_NUMBER && !sheet->left_out[c] &&
            ckn_mostly_words(sheet->grid, c))
            return c;
    return CKN_NO_LABELS;
}

static int compare_cells(const void *first, const void *second)
{
    const ckn_cell *a = first;
    const ckn_cell *b = second;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->kind == CKN_CELL_WORD)
        return strcmp(a->text, b->text);
    return (a->value > b->value) - (a->value < b->value);
}

static int count_distinct(ckn_ctx *ctx, ckn_grid grid, int column)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_cell *cells = CKN_NEW(ctx, ckn_cell, grid.count);
    if (!cells)
        return 0;

    for (int i = 0; i < grid.count; i++)
        cells[i] = ckn_cell_at(grid.rows[i], column);
    qsort(cells, (size_t)grid.count, sizeof *cells, compare_cells);

    int distinct = 1;
    for (int i = 1; i < grid.count; i++)
        distinct += compare_cells(&cells[i - 1], &cells[i]) != 0;
    ckn_scope_end(ctx, scope);
    return distinct;
}

bool ckn_all_differ(ckn_ctx *ctx, ckn_grid grid, int column)
{
    return count_distinct(ctx, grid, column) == grid.count;
}

static bool is_whole(ckn_cell cell)
{
    return cell.kind == CKN_CELL_NUMBER && cell.value == round(cell.value);
}

static int column_in(ckn_row row, int column)
{
    return column == CKN_LAST_CELL ? row.count - 1 : column;
}

static bool is_sample(const ckn_sheet *sheet, ckn_row row, int column)
{
    return column >= 0 && column < row.count && !sheet->left_out[column] &&
           column != column_in(row, sheet->label) && row.cells[column].kind == CKN_CELL_NUMBER;
}

/* How the column differs from the others, summed over the rows. */
typedef struct {
    bool all_whole;
    double others, whole_others;
    double own_steps, own_size;     /* to its neighbours */
    double other_steps, other_size; /* between the others */
} contrast;

static contrast contrast_of(const ckn_sheet *sheet, int column)
{
    contrast out = {.all_whole = true};
    for (int i = 0; i < sheet->grid.count; i++) {
        const ckn_row row = sheet->grid.rows[i];
        const int own = column_in(row, column);
        out.all_whole &= is_whole(ckn_cell_at(row, own));

        for (int c = 0, before = -1; c < row.count; c++) {
            if (!is_sample(sheet, row, c))
                continue;
            const double step = before < 0 ? 0 : fabs(row.cells[c].value - row.cells[before].value);
            if (before >= 0 && (c == own || before == own)) {
                out.own_steps++;
                out.own_size += step;
            } else if (before >= 0) {
                out.other_steps++;
                out.other_size += step;
            }
            out.others += c != own;
            out.whole_others += c != own && is_whole(row.cells[c]);
            before = c;
        }
    }
    return out;
}

static bool jumps(contrast c)
{
    enum { FEWEST_STEPS = 6 };
    return c.own_steps > 0 && c.other_steps >= FEWEST_STEPS &&
           c.own_size / c.own_steps > JUMP * c.other_size / c.other_steps;
}

static bool is_whole_among_fractions(contrast c)
{
    return c.all_whole && 2 * c.whole_others < c.others;
}

bool ckn_looks_like_labels(const ckn_sheet *sheet, int column)
{
    const ckn_grid grid = sheet->grid;
    if (ckn_mostly_words(grid, column))
        return true;

    const contrast c = contrast_of(sheet, column);
    const int distinct = c.all_whole ? count_distinct(sheet->reader->ctx, grid, column) : 0;
    const bool last = column == ckn_last_free_column(sheet);
    if (distinct > 1 && 2 * distinct <= grid.count && jumps(c))
        return true;

    /* Many signals start or end at 0, and some end on another round number. */
    const bool telling = distinct > 1 || (!last && ckn_cell_at(grid.rows[0], column).value != 0);
    return is_whole_among_fractions(c) && telling && grid.count > (last ? 3 : 1);
}

static bool is_all_zero(ckn_grid grid, int column)
{
    bool zero = true;
    for (int i = 0; i < grid.count; i++)
        zero &= ckn_cell_at(grid.rows[i], column).value == 0;
    return zero;
}

bool ckn_stands_out(const ckn_sheet *sheet, int column)
{
    if (ckn_mostly_words(sheet->grid, column))
        return true;

    const contrast c = contrast_of(sheet, column);
    return jumps(c) || (is_whole_among_fractions(c) && sheet->grid.count > 1 &&
                        !is_all_zero(sheet->grid, column));
}

int ckn_only_whole_column(const ckn_sheet *sheet)
{
    const ckn_grid grid = sheet->grid;
    int found = CKN_NO_LABELS;
    for (int c = 0; c < sheet->narrowest; c++) {
        int whole = 0;
        while (whole < grid.count && is_whole(grid.rows[whole].cells[c]))
            whole++;
        if (whole < grid.count || sheet->left_out[c] || c == sheet->label)
            continue;
        if (found != CKN_NO_LABELS)
            return CKN_NO_LABELS;
        found = c;
    }

    const bool varies = found >= 0 && count_distinct(sheet->reader->ctx, grid, found) > 1;
    return varies && grid.count > 3 && ckn_stands_out(sheet, found) ? found : CKN_NO_LABELS;
}

static bool holds_classes(const ckn_sheet *sheet, int column, ckn_words classes)
{
    enum { ENOUGH = 100 };
    ckn_ctx *ctx = sheet->reader->ctx;
    const int stride = 1 + sheet->grid.count / ENOUGH;
    int tried = 0;
    int known = 0;
    for (int i = 0; i < sheet->grid.count; i += stride, tried++) {
        const ckn_cell cell = ckn_cell_at(sheet->grid.rows[i], column);
        const bool number = cell.kind == CKN_CELL_NUMBER;
        known += (cell.text && ckn_class_of(classes, cell.text) >= 0) ||
                 (number && ckn_class_of(classes, ckn_format(ctx, "%.17g", cell.value)) >= 0);
    }
    return 2 * known > tried;
}

/* Its mean must be that of the earlier targets, to within four standard errors and a quarter. */
static bool holds_targets(const ckn_sheet *sheet, int column, const ckn_source *like)
{
    const ckn_grid grid = sheet->grid;
    double mean = 0;
    for (int i = 0; i < grid.count; i++)
        mean += ckn_cell_at(grid.rows[i], column).value / grid.count;

    double deviation = 0;
    for (int i = 0; i < grid.count; i++)
        deviation += fabs(ckn_cell_at(grid.rows[i], column).value - mean) / grid.count;

    const double error = deviation * sqrt(1.0 / grid.count + 1.0 / ckn_max(like->examples, 1));
    return fabs(mean - like->mean_target) <= 4 * error + fabs(like->mean_target) / 4;
}

bool ckn_fits_labels(const ckn_sheet *sheet, int column, const ckn_source *like)
{
    enum { FEW = 3 };
    if (sheet->grid.count > FEW && is_all_zero(sheet->grid, column) &&
        !ckn_stands_out(sheet, column))
        return false; /* padding */
    return like->classes.count > 0 ? holds_classes(sheet, column, like->classes)
                                   : holds_targets(sheet, column, like);
}

static bool names_time(const char *heading)
{
    static const char *const names[] = {"t",    "time",     "times",      "timestamp", "seconds",
                                        "date", "datetime", "wavelength", "frequency"};
    const size_t size = strcspn(heading, " ([_/");
    bool found = false;
    for (int i = 0; i < CKN_LENGTH(names); i++)
        found |= strlen(names[i]) == size && strncasecmp(heading, names[i], size) == 0;
    return found && !strpbrk(heading, "0123456789");
}

int ckn_column_headed_as_time(const ckn_sheet *sheet)
{
    const char *const *headings = ckn_sheet_headings(sheet);
    for (int c = 0; headings && c < sheet->widest; c++)
        if (!sheet->left_out[c] && names_time(headings[c]))
            return c;
    return -1;
}

bool ckn_looks_like_time(const ckn_sheet *sheet, int column)
{
    enum { FEWEST_STEPS = 3 };
    const ckn_grid grid = sheet->grid;
    if (ckn_column_headed_as_time(sheet) == column)
        return true;

    /* Beside a row of labels it has a gap or a word, which is no step. */
    double first_step = 0;
    int steps = 0;
    bool even = true;
    for (int i = 1; i < grid.count; i++) {
        const double step =
            ckn_cell_at(grid.rows[i], column).value - ckn_cell_at(grid.rows[i - 1], column).value;
        if (isnan(step))
            continue;
        first_step = steps++ == 0 ? step : first_step;
        even &= step > 0 && fabs(step - first_step) <= GRID_SLACK * first_step;
    }
    return even && steps >= FEWEST_STEPS;
}

/* Over the numbers of the row, without so many at either end. */
static ckn_axis_signs axis_signs(ckn_row row, int skip_first, int skip_last)
{
    enum { FEWEST = 3 };
    const int numbers = ckn_count_kind(row, CKN_CELL_NUMBER) - skip_first - skip_last;
    ckn_axis_signs out = {.steady = numbers >= FEWEST, .even = true, .length = numbers};
    double first_step = 0;
    for (int c = 0, seen = -skip_first; c < row.count && seen < numbers; c++) {
        if (row.cells[c].kind != CKN_CELL_NUMBER)
            continue;

        const double step = row.cells[c].value - out.end;
        first_step = seen == 1 ? step : first_step;
        if (seen > 0) {
            out.steady &= first_step > 0 ? step > 0 : step < 0;
            out.even &= fabs(step - first_step) <= GRID_SLACK * fabs(first_step);
        }
        out.end = row.cells[c].value;
        seen++;
    }
    return out;
}

ckn_axis_signs ckn_axis_in(ckn_row row)
{
    const ckn_axis_signs tries[] = {axis_signs(row, 0, 0), axis_signs(row, 1, 0),
                                    axis_signs(row, 0, 1)};
    ckn_axis_signs best = tries[0];
    for (int i = 1; i < CKN_LENGTH(tries); i++)
        if (tries[i].steady && (!best.steady || (tries[i].even && !best.even)))
            best = tries[i];
    return best;
}
