/* Tables: which of their columns hold samples, which the labels, and which are left out. */
#ifndef CKN_IO_GRID_H
#define CKN_IO_GRID_H

#include "io/reader.h"

/* With fewer, a column may count the rows or name each of them by chance. */
enum { CKN_SEVERAL_ROWS = 5 };

/* Rows of cells, with the rows of headings above them. */
typedef struct {
    int count, headers;
    ckn_row *rows, *header_rows;
    ckn_row *comment_header; /* the names in the last comment above the rows, or NULL */

    /* What an ARFF header says. */
    const bool *nominal; /* for each column; NULL in other formats */
    bool declared;       /* it shows which column holds the labels */
    int label;
} ckn_grid;

/* A grid with the roles of its columns, as far as they are settled. */
typedef struct {
    ckn_reader *reader;
    ckn_grid grid;
    int narrowest, widest;
    int index;           /* 1 when the first column names the rows, or is empty */
    bool first_unheaded; /* a header is one short, and plainly lacks the first column's heading */
    bool *left_out;
    int listed;
    int *order; /* of the samples; NULL for all the columns that have no other role */
    int label;
} ckn_sheet;

/* comments.c: drops blank lines, and joins those that a quoted cell runs over. Works in place. */
ckn_lines ckn_join_quoted(ckn_lines lines);
/* Splits the lines, and tells comments from rows whose first cell starts like one. */
ckn_grid ckn_rows_without_comments(ckn_reader *reader, ckn_lines lines, char separator);

/* headers.c: moves the titles and headers out of the rows. */
void ckn_find_headers(ckn_reader *reader, ckn_grid *grid);

/* records.c: settles the roles and makes the records. Returns the label column. */
int ckn_read_grid(ckn_reader *reader, ckn_grid grid);
/* transpose.c: the same, for a signal in each column. */
void ckn_read_columns(ckn_reader *reader, ckn_grid grid);
/* The last step of both. */
void ckn_read_sheet(ckn_sheet *sheet);

/* columns.c: finds the index. The sheet has no rows on failure. */
ckn_sheet ckn_sheet_new(ckn_reader *reader, ckn_grid grid);
/* Applies the lists of columns to take and to drop, of which either may be NULL. */
void ckn_sheet_choose(ckn_sheet *sheet, const char *columns, const char *drop);
/* Missing past the end of the row. */
ckn_cell ckn_cell_at(ckn_row row, int column);
bool ckn_names_labels(const char *heading);
bool ckn_has_label_heading(ckn_row header);
/* The column with this heading or, for NULL, with any that names labels; else CKN_NO_LABELS. */
int ckn_column_named(const ckn_sheet *sheet, const char *name);
/* By its number from 1 or its heading. Fails without one. */
int ckn_column_given(const ckn_sheet *sheet, const char *word, ckn_setting setting);
/* A heading for each column, or NULL unless some row of the header tells them all apart. */
const char *const *ckn_sheet_headings(const ckn_sheet *sheet);
/* For people, such as "column 3 ('time')". */
const char *ckn_column_text(const ckn_sheet *sheet, int column);
/* Among the columns that are not left out: their number, and the one of a rank from 0. The last of
 * rows of unequal lengths is CKN_LAST_CELL. */
int ckn_free_columns(const ckn_sheet *sheet);
int ckn_free_column(const ckn_sheet *sheet, int rank);
int ckn_last_free_column(const ckn_sheet *sheet);
/* Those that can hold samples, in their order. */
int *ckn_list_free_columns(const ckn_sheet *sheet, int *count);

/* column_values.c: what the values say of a column. */
bool ckn_numbers_rows(ckn_grid grid);
int ckn_count_in_column(ckn_grid grid, int column, ckn_cell_kind kind);
bool ckn_is_empty_column(ckn_grid grid, int column);
bool ckn_mostly_words(ckn_grid grid, int column);
/* Both give CKN_NO_LABELS without such a column. */
int ckn_column_of_words(const ckn_sheet *sheet);
int ckn_only_whole_column(const ckn_sheet *sheet);
bool ckn_all_differ(ckn_ctx *ctx, ckn_grid grid, int column);
/* Words, or whole numbers that are unlike the rest. */
bool ckn_looks_like_labels(const ckn_sheet *sheet, int column);
/* That, or a weaker sign that it is no sample: a jump from its neighbour, or one whole number. */
bool ckn_stands_out(const ckn_sheet *sheet, int column);
/* Whether it could hold labels like those of an earlier file. */
bool ckn_fits_labels(const ckn_sheet *sheet, int column, const ckn_source *like);
/* -1 without one. */
int ckn_column_headed_as_time(const ckn_sheet *sheet);
bool ckn_looks_like_time(const ckn_sheet *sheet, int column);

/* How much a row's numbers are like an axis of times or wavelengths, but for a label at either end.
 */
typedef struct {
    bool steady; /* they rise or fall all the way */
    bool even;
    int length;
    double end;
} ckn_axis_signs;

ckn_axis_signs ckn_axis_in(ckn_row row);

/* label_column.c: whether the options say where the labels are, and then that column. */
bool ckn_labels_are_given(const ckn_sheet *sheet);
int ckn_given_labels(ckn_sheet *sheet);
/* From the file alone. */
int ckn_guess_labels(ckn_sheet *sheet);
/* Fails where the labels' own column is empty, and its neighbour would pass for them. */
void ckn_refuse_empty_labels(const ckn_sheet *sheet);
/* Advice to take the labels from this column, or to add it to those that are left out. */
void ckn_advise_labels(const ckn_sheet *sheet, int column);
void ckn_advise_drop(const ckn_sheet *sheet, int column);

/* match_headings.c: settles what it can from an earlier file, and the labels in any case. */
void ckn_match_sheet(ckn_sheet *sheet, const ckn_source *like);
/* match_width.c: the label column of a file whose headings do not say. `unused` is the number of
 * columns that the training file left out, and that may be here too. */
int ckn_labels_by_width(ckn_sheet *sheet, const ckn_source *like, int unused);

#endif
