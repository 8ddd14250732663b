/* What is remembered of a file, so that another can be read in the same way. */
#ifndef CKN_BASE_SOURCE_H
#define CKN_BASE_SOURCE_H

#include "base/text.h"

/* In place of a label column's number. The last cell is for rows of unequal lengths. */
enum { CKN_NO_LABELS = -2, CKN_LAST_CELL = -1 };

typedef enum {
    CKN_SOURCE_UNKNOWN, /* a model of format 1, or one fitted on arrays without headings */
    CKN_SOURCE_SIGNALS, /* a format that has no columns */
    CKN_SOURCE_TABLE
} ckn_source_kind;

typedef enum { CKN_UNSAID, CKN_SAID_YES, CKN_SAID_NO } ckn_answer_given;

/* Columns count from 0, after an index column if there is one. */
typedef struct {
    int narrowest, widest;
    int label;
    bool declared; /* by its format, so that a plain table need not have them there */
    int samples;
    const int *order;            /* of the samples; NULL when they are all the other columns */
    const char *const *headings; /* NULL unless they tell the columns apart */
} ckn_table_form;

struct ckn_source {
    ckn_source_kind kind;
    ckn_arrangement arrangement;
    ckn_answer_given header; /* whether the first row is one */
    int channels;
    int resample; /* the length that all signals were given, or 0 */
    int values;   /* of each signal in the file; 0 where they differ or are not known */
    /* Of the transposed table, for signals in columns. The choice of those is kept as it was given.
     */
    ckn_table_form table;
    const char *columns, *drop;
    const char *label_type; /* of a fit on arrays, or NULL */

    /* None for a regression. A model knows them from its fit, and does not store them twice. */
    ckn_words classes;
};

/* A copy that owns its parts, but for the classes. */
ckn_source ckn_source_copy(ckn_ctx *ctx, const ckn_source *source);

/* The column of the sample that has this rank from 0. */
int ckn_sample_column(const ckn_table_form *table, int rank);

/* The class that is spelled like the label or, failing that, the only one that is the same number,
 * as 2 is for 2.0. -1 without one. */
int ckn_class_of(ckn_words classes, const char *label);

#endif
