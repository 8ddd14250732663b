/* Files and tables. The path "-" reads standard input. */
#ifndef CKNLAB_IO_H
#define CKNLAB_IO_H

#include <cknlab/base.h>
#include <cknlab/formula.h>

CKN_API ckn_bytes ckn_file_read(ckn_ctx *ctx, const char *path);
/* Writes beside the target and renames, so a failure leaves the old file and no partial one. */
CKN_API void ckn_file_write(ckn_ctx *ctx, const char *path, ckn_bytes bytes);

/* Where a plain table has its labels. Formats that declare them need none of this. */
typedef enum {
    CKN_LABELS_UNSAID,   /* under a heading such as "label", or else none */
    CKN_LABELS_EXPECTED, /* under such a heading, or else first */
    CKN_LABELS_LIKELY,   /* expected, if the rows start with a word or have `width` + 1 cells */
    CKN_LABELS_NONE,
    CKN_LABELS_FIRST,
    CKN_LABELS_LAST,
    CKN_LABELS_COLUMN
} ckn_labels;

typedef enum { CKN_HEADER_DETECT, CKN_HEADER_YES, CKN_HEADER_NO } ckn_header;

/* For labels that differ only in letter case. Unless it is said, they are an error. */
typedef enum { CKN_CASE_UNSAID, CKN_CASE_MERGE, CKN_CASE_KEEP } ckn_label_case;

/* All zeros, or NULL, reads a file as it is. */
typedef struct {
    const char *encoding; /* a name that iconv knows; NULL for UTF-8 */
    ckn_header header;
    int header_lines; /* if not 0, the titles and headers end in this line */
    ckn_labels labels;
    const char *column; /* a name from the header, or a number from 1 */
    int width;
    ckn_label_case label_case;
    ckn_arrangement arrangement;
    int channels; /* of a plain table's rows, in which they run fastest */
    int resample; /* the length for every signal, whatever its own */
    /* The columns that hold the samples, and columns to leave out: headings, numbers from 1 or
     * ranges such as 3-42, with commas between them. */
    const char *columns, *drop;
    bool needs_labels; /* for a fit or its score */
    bool shared; /* they also serve another file, so one that cannot apply here gives only a note */
    bool fixed_task;
    ckn_task task;
    /* An earlier file's or a model's. Columns with the same headings take the same order, and with
     * expected or likely labels it also settles all that the options leave open. */
    const ckn_source *like;
} ckn_load_options;

typedef struct {
    ckn_dataset data;
    const ckn_source *source;
} ckn_loaded;

/* CSV, TSV or blank-separated text, .ts, .arff or .npy, told apart by their contents. Where a file
 * could be read in two ways it fails, with advice on the options that settle it, and gives NULL. */
CKN_API const ckn_loaded *ckn_dataset_load(ckn_ctx *ctx, const char *path,
                                           const ckn_load_options *options);

enum { CKN_MAX_AXES = 4 };

/* An array in row-major order. */
typedef struct {
    int axes;
    int shape[CKN_MAX_AXES];
    double *data;
    /* From ckn_array_read: for each entry, how far the number that was saved may be from it. NULL
     * when all are exact. */
    double *rounding;
} ckn_array;

/* A .npy array, or a plain table in UTF-8 without labels. */
CKN_API ckn_array ckn_array_read(ckn_ctx *ctx, const char *path);
/* By the path's ending: .npy, or .csv with a line for each run of the last axis. A device gets CSV.
 */
CKN_API void ckn_array_write(ckn_ctx *ctx, const char *path, ckn_array array);

#endif
