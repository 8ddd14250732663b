/* Tables of typed values under named columns. A table grows where it was made, and copies its text,
 * so it may be filled from within inner scopes. */
#ifndef CKN_REPORT_TABLE_H
#define CKN_REPORT_TABLE_H

#include "report/cell.h"

#include <cknlab/io.h>

typedef struct ckn_table ckn_table;

/* A column that is added later has no values in the rows so far. */
void ckn_table_add_column(ckn_table *table, const char *heading);
void ckn_table_set_heading(ckn_table *table, int column, const char *heading);
/* NULL leaves the headings blank. */
ckn_table *ckn_table_of(ckn_ctx *ctx, int columns, const char *const *headings);
#define CKN_TABLE(ctx, ...)                                                                        \
    ckn_table_of(ctx, CKN_LENGTH(((const char *const[]){__VA_ARGS__})),                            \
                 (const char *const[]){__VA_ARGS__})

/* Fills the next cells, row after row. */
void ckn_table_put(ckn_table *table, int count, const ckn_cell *values);
#define CKN_PUT(table, ...)                                                                        \
    ckn_table_put(table, CKN_LENGTH(((const ckn_cell[]){__VA_ARGS__})),                            \
                  (const ckn_cell[]){__VA_ARGS__})

/* 0 for NULL. */
int ckn_table_rows(const ckn_table *table);
int ckn_table_columns(const ckn_table *table);
/* Text is borrowed until the table next grows. */
const char *ckn_table_heading(const ckn_table *table, int column);
ckn_cell ckn_table_at(const ckn_table *table, int row, int column);
ckn_caveats ckn_row_caveats(const ckn_table *table, int row);

/* In aligned columns, with a footnote for each sign of a caveat. */
const char *ckn_table_text(ckn_ctx *ctx, const ckn_table *table);

/* In each of these, a column with a caveat on any of its numbers is followed by one named "...
 * caveat". */
ckn_bytes ckn_table_csv(ckn_ctx *ctx, const ckn_table *table);
/* A list with an object for each row. */
json_t *ckn_table_json(ckn_ctx *ctx, const ckn_table *table);

/* As an array is saved: without headings, and with NaN for no value. Text becomes its number in the
 * matrix. In the CSV it stays text, and where any row has caveats a last column names them. */
ckn_mat ckn_table_matrix(ckn_ctx *ctx, const ckn_table *table);
ckn_bytes ckn_table_bare_csv(ckn_ctx *ctx, const ckn_table *table);

#endif
