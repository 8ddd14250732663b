/* Tables: which of their columns hold samples, which the labels, and which are left out. Syntax and
 * headings decide that. The values may only stop the reading. */
#ifndef CKN_IO_TABLE_H
#define CKN_IO_TABLE_H

#include "io/reader.h"

/* Rows of fields. The titles and headers stand before them, the last at rows[-1]. */
typedef struct {
    int count, headers;
    ckn_row *rows;

    /* What an ARFF header says. */
    const bool *nominal; /* for each column; NULL in other formats */
    bool declared;       /* it shows which column holds the labels */
    int label;
} ckn_grid;

typedef struct {
    int count;
    int *items;
} ckn_columns;

/* A grid with the roles of its columns, as far as they are settled. */
typedef struct {
    ckn_ctx *ctx;
    ckn_reader *reader;
    const ckn_load_options *options;
    ckn_grid grid;
    int narrowest, widest;
    ckn_row headings; /* without fields unless some row of the header tells the columns apart */
    int index;        /* 1 when the first column names the rows, or is empty */
    bool *left_out, *listed; /* for each column; the second says that an option names it a sample */
    ckn_columns kept;        /* those that neither their heading nor an option leaves out */
    ckn_columns samples;     /* without items for all the columns that have no other role */
    int label;
    bool label_assumed; /* no option, heading or earlier file says where the labels are, if any */
    bool vouched;       /* an option or an earlier file says which columns are the samples */
} ckn_sheet;

/* comments.c: splits the lines, and tells comments from rows whose first field starts like one. The
 * last comment above the rows is at rows[-1] if it names the columns, though not yet as a header.
 */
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
 * NULL. NULL on failure, and for a grid without rows. */
ckn_sheet *ckn_sheet_new(ckn_reader *reader, ckn_grid grid, const char *columns, const char *drop);
bool ckn_is_headed(const ckn_sheet *sheet, int column, bool (*names)(const char *));
/* The first such column that is not left out, or CKN_NO_LABELS. */
int ckn_column_headed(const ckn_sheet *sheet, bool (*names)(const char *));
/* By its number from 1 or its heading. Fails without one. */
int ckn_column_given(const ckn_sheet *sheet, const char *word, ckn_setting setting);
/* For people, such as "column 3 ('time')". */
const char *ckn_column_text(const ckn_sheet *sheet, int column);
/* Those that can hold samples, in their order. */
ckn_columns ckn_sample_columns(const ckn_sheet *sheet);

/* label_column.c: from the options, or else from the file alone. */
int ckn_find_labels(ckn_sheet *sheet);
/* The last of rows of unequal lengths is CKN_LAST_CELL. */
int ckn_last_kept(const ckn_sheet *sheet);
/* Advice to take the labels from this column, or to add it to those that are left out. */
void ckn_advise_labels(const ckn_sheet *sheet, int column);
void ckn_advise_drop(const ckn_sheet *sheet, int column);

static inline bool ckn_labels_are_given(const ckn_sheet *sheet)
{
    return sheet->options->labels >= CKN_LABELS_NONE;
}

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

/* doubts.c: fails where a sample column seems to be none. The second asks only the values. */
void ckn_doubt_samples(const ckn_sheet *sheet);
void ckn_doubt_values(const ckn_sheet *sheet, bool only_axes);
/* Whether it is one of numbered headings such as s0, s1, s2, that most of the columns have. */
bool ckn_in_series(const ckn_sheet *sheet, int column);

#endif
