/* What the readers of all formats share. */
#ifndef CKN_IO_READER_H
#define CKN_IO_READER_H

#include "base/matrix.h"
#include "io/file.h"

typedef struct {
    char *text;
    int number;
} ckn_line;

/* The lines that are neither blank nor comments. */
typedef struct {
    int count;
    ckn_line *lines;
} ckn_lines;

/* A signal as the file has it. */
typedef struct {
    int line;
    ckn_mat values; /* a position a row; NaN where a value is missing */
    const char *label;
} ckn_raw_signal;

typedef struct {
    ckn_ctx *ctx;
    const char *name;
    const char *unit; /* what the file is made of: lines, or rows */
    ckn_read_options options;
    int count;
    ckn_raw_signal *records;
    bool task_declared;
    ckn_task task;
} ckn_reader;

/* Fails with the file's name and, unless it is 0, the line. */
void ckn_reject(ckn_reader *reader, int line, const char *format, ...) CKN_PRINTF(3, 4);
/* From UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends. */
ckn_lines ckn_decode_lines(ckn_reader *reader, ckn_bytes bytes);

typedef enum { CKN_CELL_NUMBER, CKN_CELL_MISSING, CKN_CELL_WORD } ckn_cell_kind;

typedef struct {
    const char *text; /* NULL in a binary file */
    double value;
    ckn_cell_kind kind;
} ckn_cell;

typedef struct {
    int line, count;
    ckn_cell *cells;
} ckn_row;

/* Splits at a separator, or at runs of blanks for ' '. Quotes protect separators, and empty cells
 * at the end are dropped. */
ckn_row ckn_split_row(ckn_reader *reader, ckn_line line, char separator);
/* Takes decimal commas. */
ckn_cell ckn_cell_of(const char *text);
/* The cell's value, or NaN when it is missing. A word is an error. */
double ckn_cell_value(ckn_reader *reader, ckn_cell cell, int line, int column);
/* One spelling for each number, so that 2 and 2.0e+00 are one class. */
const char *ckn_cell_label(ckn_reader *reader, ckn_cell cell, int line);

/* Rows of cells, with the rows of headings above them. */
typedef struct {
    int count, headers;
    ckn_row *rows, *header_rows;
    bool declared; /* the file itself says which column holds the labels */
    int label;
} ckn_grid;

bool ckn_names_labels(const char *heading);
/* Finds the label and index columns, and makes the records. */
void ckn_read_grid(ckn_reader *reader, ckn_grid grid);
/* A record from channels with ':' between them and ',' within. */
void ckn_read_channels(ckn_reader *reader, ckn_line line, const char *label);

void ckn_read_plain(ckn_reader *reader, ckn_lines lines);
void ckn_read_ts(ckn_reader *reader, ckn_lines lines);
void ckn_read_arff(ckn_reader *reader, ckn_lines lines);
/* What follows an @keyword, in any letter case; NULL when the line has another. */
char *ckn_keyword(ckn_line line, const char *keyword);

bool ckn_is_npy(ckn_bytes bytes);
ckn_array ckn_npy_decode(ckn_reader *reader, ckn_bytes bytes);
ckn_bytes ckn_npy_encode(ckn_ctx *ctx, ckn_array array);
double ckn_array_size(ckn_array array);

ckn_dataset ckn_dataset_parse(ckn_ctx *ctx, const char *name, ckn_bytes bytes,
                              ckn_read_options options);

#endif
