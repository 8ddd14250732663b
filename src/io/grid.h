/* Tables: which of their columns hold samples, which the labels, and which are left out. Syntax and
 * headings decide that. The values may only stop the reading. */
#ifndef CKN_IO_GRID_H
#define CKN_IO_GRID_H

#include "io/reader.h"

/* With fewer, a column may count the rows or name each of them by chance. */
enum { CKN_SEVERAL_ROWS = 5 };

/* Rows of fields, with the rows of headings above them. */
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
    const char *const *headings; /* NULL unless some row of the header tells the columns apart */
    int index;                   /* 1 when the first column names the rows, or is empty */
    bool *left_out;
    int listed;
    int *order; /* of the samples; NULL for all the columns that have no other role */
    int label;
    bool label_assumed; /* no option, heading or earlier file says where the labels are, if any */
    bool vouched;       /* an option or an earlier file says which columns are the samples */
} ckn_sheet;

/* comments.c: drops blank lines, and joins those that a quoted field runs over. Works in place. */
ckn_lines ckn_join_quoted(ckn_lines lines);
/* Splits the lines, and tells comments from rows whose first field starts like one. */
ckn_grid ckn_rows_without_comments(ckn_reader *reader, ckn_lines lines, char separator);

/* headers.c: moves the titles and headers out of the rows. */
void ckn_find_headers(ckn_reader *reader, ckn_grid *grid);

/* records.c: settles the roles and makes the records. Returns the label column. */
int ckn_read_grid(ckn_reader *reader, ckn_grid grid);
/* transpose.c: the same, for a signal in each column. */
void ckn_read_columns(ckn_reader *reader, ckn_grid grid);
/* The last step of both. */
void ckn_read_sheet(ckn_sheet *sheet);

/* columns.c: a column's fields, as a row. */
ckn_row ckn_column_of(ckn_ctx *ctx, ckn_grid grid, int column);
/* Whether none, one or several rows have this text in the column, as 0, 1 or 2. */
int ckn_count_text(ckn_grid grid, int column, const char *text);
bool ckn_names_labels(const char *heading);
bool ckn_names_time(const char *heading);
/* Finds the index, and applies the lists of columns to take and to drop, of which either may be
 * NULL. The sheet has no rows on failure. */
ckn_sheet ckn_sheet_new(ckn_reader *reader, ckn_grid grid, const char *columns, const char *drop);
bool ckn_is_headed(const ckn_sheet *sheet, int column, bool (*names)(const char *));
/* The first such column that is not left out, or CKN_NO_LABELS. */
int ckn_column_headed(const ckn_sheet *sheet, bool (*names)(const char *));
/* A time beside labels is that of a whole signal, and no sample. */
void ckn_leave_out_times(ckn_sheet *sheet);
/* By its number from 1 or its heading. Fails without one. */
int ckn_column_given(const ckn_sheet *sheet, const char *word, ckn_setting setting);
/* For people, such as "column 3 ('time')". */
const char *ckn_column_text(const ckn_sheet *sheet, int column);
/* Among the columns that are not left out: their number, and the one of a rank from 0. The last of
 * rows of unequal lengths is CKN_LAST_CELL. */
int ckn_free_columns(const ckn_sheet *sheet);
int ckn_free_column(const ckn_sheet *sheet, int rank);
int ckn_last_free_column(const ckn_sheet *sheet);
/* Those that can hold samples, in their order. */
int *ckn_list_free_columns(const ckn_sheet *sheet, int *count);

/* label_column.c: whether the options say where the labels are, and then that column. */
bool ckn_labels_are_given(const ckn_sheet *sheet);
int ckn_given_labels(ckn_sheet *sheet);
/* From the file alone. */
int ckn_find_labels(ckn_sheet *sheet);
/* Advice to take the labels from this column, or to add it to those that are left out. */
void ckn_advise_labels(const ckn_sheet *sheet, int column);
void ckn_advise_drop(const ckn_sheet *sheet, int column);

/* match.c: settles the roles as an earlier file had them. */
void ckn_match_sheet(ckn_sheet *sheet, const ckn_source *like);

/* suspicion.c: whether a line's numbers rise or fall all the way, and whether by equal steps. */
typedef enum { CKN_TURNS, CKN_STEADY, CKN_EVEN } ckn_trend;
ckn_trend ckn_trend_of(ckn_row line);
/* Unlike its neighbours, a line may run like an axis, be whole among fractions, or lie far off. */
typedef enum { CKN_USUAL, CKN_AXIS, CKN_WHOLE, CKN_FAR } ckn_oddity;
enum { CKN_NEIGHBOURS = 8 }; /* on either side */
/* One for each line; NULL on failure. */
const ckn_oddity *ckn_oddities(ckn_ctx *ctx, const ckn_row *lines, int count);

/* doubts.c: fails where a listed column seems to be no sample. The second asks only the values. */
void ckn_doubt_samples(const ckn_sheet *sheet);
void ckn_doubt_values(const ckn_sheet *sheet, bool only_axes);
/* Whether it is one of numbered headings such as s0, s1, s2, that most of the columns have. */
bool ckn_in_series(const ckn_sheet *sheet, int column);

#endif
