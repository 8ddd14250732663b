/* What the readers of all formats share. */
#ifndef CKN_IO_READER_H
#define CKN_IO_READER_H

#include "base/matrix.h"
#include "base/source.h"
#include "io/file.h"
#include "io/rounding.h"

typedef struct {
    char *text;
    int number;
} ckn_line;

typedef struct {
    int count;
    ckn_line *lines;
} ckn_lines;

typedef enum { CKN_FIELD_NUMBER, CKN_FIELD_MISSING, CKN_FIELD_WORD } ckn_field_kind;

typedef struct {
    const char *text; /* NULL in a binary file */
    double value;
    ckn_field_kind kind;
    bool quoted;
} ckn_field;

typedef struct {
    int line, count;
    ckn_field *fields;
    int trailing; /* empty fields after the last, which `fields` also holds */
} ckn_row;

/* A signal as the file has it. */
typedef struct {
    int line;
    ckn_mat values;  /* a position a row; NaN where a value is missing */
    ckn_field label; /* without text when there is none */
} ckn_raw_signal;

typedef struct {
    ckn_ctx *ctx;
    const char *name;
    const char *unit; /* what a signal is in the file: a line, a row or a column */
    ckn_load_options options;
    bool transposed;
    bool numbers_only;      /* the file is a table of numbers, and not of signals */
    double expected_values; /* of such a table; 0 if any number will do */

    int count;
    ckn_raw_signal *records;
    bool task_declared, classes_declared;
    ckn_task task;
    ckn_source source;
    ckn_printing printing; /* of a table of numbers */

    bool empty_last_column;
} ckn_reader;

/* load.c: fails with the file's name and, unless it is 0, the line. */
void ckn_reject(const ckn_reader *reader, int line, const char *format, ...) CKN_PRINTF(3, 4);
/* A note on a part of the file, or an option, that is not used. */
void ckn_remark(const ckn_reader *reader, const char *format, ...) CKN_PRINTF(2, 3);
/* Refuses, or notes, the options that a format without columns cannot follow. */
void ckn_check_columnless(ckn_reader *reader, const char *format, bool labelled);
/* The results point into what the work allocated. */
ckn_reader ckn_reader_new(ckn_ctx *ctx, const char *name, ckn_load_options options);
ckn_dataset ckn_reader_run(ckn_reader *reader, ckn_bytes bytes);

/* unsupported.c: both fail for a format that is known, and not read. */
void ckn_refuse_binary(ckn_reader *reader, ckn_bytes bytes);
void ckn_refuse_other_text(ckn_reader *reader, ckn_lines lines);

/* lines.c: the lines that are not blank, cut out in place. In a plain table, a quoted field may run
 * over several. */
ckn_lines ckn_split_lines(ckn_ctx *ctx, char *text, bool table);
/* The length of the marker that would make this text a comment; 0 without one. */
int ckn_marker_size(const char *text);
/* What follows an @keyword, in any letter case; NULL when the text starts otherwise. */
const char *ckn_keyword(const char *text, const char *keyword);
/* Gives ASCII back what word processors and spreadsheets put in its place. */
void ckn_simplify_text(char *text);

/* tokens.c: splits at a separator, or at runs of blanks for ' '. Quotes protect separators, and
 * empty fields at the end are dropped. */
ckn_row ckn_split_row(ckn_ctx *ctx, const char *text, int line, char separator);
/* Where ARFF files depart from Weka's rules. */
typedef struct {
    bool blanks_in_words; /* only commas separate, and two of them leave a value out */
    bool percent_in_words;
} ckn_arff_dialect;
/* Commas and blanks separate, % starts a comment, and within quotes a backslash escapes. Each brace
 * is a field. */
ckn_row ckn_split_arff(ckn_ctx *ctx, const char *text, int line, ckn_arff_dialect dialect);

/* fields.c: takes decimal commas and Fortran's exponents. */
ckn_field ckn_field_of(const char *text);
/* Missing past the end of the row. */
ckn_field ckn_field_at(ckn_row row, int column);
int ckn_count_kind(ckn_row row, ckn_field_kind kind);
int ckn_count_fractions(ckn_row row);
int ckn_count_distinct(ckn_ctx *ctx, ckn_row row);
bool ckn_mostly_words(ckn_row row);
bool ckn_is_empty(ckn_row row);
ckn_words ckn_texts_of(ckn_ctx *ctx, ckn_row row);
/* The first field from `start` on, and around, with this text in any letter case; or -1. */
int ckn_find_text(ckn_row row, const char *text, int start);
/* Whether the text is in a list that ends with NULL, in any letter case. */
bool ckn_is_one_of(const char *text, const char *const *list);
/* What a spreadsheet saves for a formula that failed. */
bool ckn_is_failed_formula(const char *text);
/* The field's value, or NaN when it is missing. A word is an error. */
double ckn_field_value(ckn_reader *reader, ckn_field field, int line, int column);
/* The field with text. A missing label is an error. */
ckn_field ckn_field_label(ckn_reader *reader, ckn_field field, int line);

/* delimited.c, ts.c and arff.c make the records, the last two from the lines around @data. */
void ckn_read_delimited(ckn_reader *reader, ckn_lines lines);
void ckn_read_ts(ckn_reader *reader, ckn_lines header_lines, ckn_lines data);
void ckn_read_arff(ckn_reader *reader, ckn_lines header_lines, ckn_lines data);

/* ts.c: the label as the header declares it, if that declares any. */
ckn_field ckn_declared_label(ckn_reader *reader, ckn_words classes, ckn_field field, int line);
/* A channel from each row. */
ckn_mat ckn_channels_of(ckn_reader *reader, int channels, const ckn_row *rows);

/* npy.c */
bool ckn_is_npy(ckn_bytes bytes);
ckn_array ckn_npy_decode(ckn_reader *reader, ckn_bytes bytes);
ckn_bytes ckn_npy_encode(ckn_ctx *ctx, ckn_array array);
double ckn_array_size(ckn_array array);

/* dataset.c: one data set from the records. */
ckn_dataset ckn_dataset_of_records(ckn_reader *reader);
/* labels.c: the signals with the records' labels, and the task that those set. */
ckn_dataset ckn_with_labels(ckn_reader *reader, ckn_signals signals);

#endif
