/* Every option of every command. Help, the manual and completion are made from this table. */
#ifndef CKN_CLI_OPTIONS_H
#define CKN_CLI_OPTIONS_H

typedef enum {
    OPT_LIST,
    OPT_LENGTH,
    OPT_LAYER,
    OPT_OTHER,
    OPT_WEIGHTS,
    OPT_WEIGHTS_FILE,
    OPT_DECOMPOSITION,
    OPT_FUNCTION,
    OPT_FUNCTION_FILE,
    OPT_EXACT,
    OPT_OFFSETS,
    OPT_ALPHABET,
    OPT_SIGNALS,
    OPT_SAMPLES,
    OPT_DIGITS,
    OPT_WITHIN,
    OPT_CURVE,
    OPT_WARP,
    OPT_BEST_POOL,
    OPT_EXAMPLES,
    OPT_NOISE,
    OPT_MEASURE,
    OPT_SWEEP,
    OPT_BY,
    OPT_P,
    OPT_Q,
    OPT_ALPHA,
    OPT_AT,
    OPT_TRANSPOSE,
    OPT_PINV,
    OPT_APPLY,
    OPT_DIMENSION,
    OPT_DEGREES,
    OPT_TAU,
    OPT_ROUNDED,
    OPT_SIGNAL,
    OPT_DATA,
    OPT_TEST,
    OPT_NTK,
    OPT_OTHER_NTK,
    OPT_LAMBDA,
    OPT_WHITEN,
    OPT_INVARIANCE,
    OPT_NYSTROM,
    OPT_TASK,
    OPT_COUNT,
    OPT_SEED,
    OPT_TRIALS,
    OPT_THREADS,
    OPT_LABELS,
    OPT_COLUMNS,
    OPT_DROP,
    OPT_LAYOUT,
    OPT_CHANNELS,
    OPT_RESAMPLE,
    OPT_DIFFERENCE,
    OPT_HEADER,
    OPT_LABEL_CASE,
    OPT_ENCODING,
    OPT_PORT,
    OPT_NO_BROWSER,
    OPT_OUT,
    OPT_OUTPUT,
    OPT_TERMS,
    OPT_PLOT,
    OPT_PANEL,
    OPT_TITLE,
    OPT_XRANGE,
    OPT_YRANGE,
    OPT_SIZE,
    OPT_FONT,
    OPT_SCRIPT,
    OPT_JSON,
    OPT_HELP,
    OPTIONS
} cli_option;

typedef struct {
    const char *name;
    const char *value; /* NULL for a flag */
    const char *help;
    const char *choices; /* for completion, with blanks between them; may be NULL */
} cli_option_info;

extern const cli_option_info CLI_OPTIONS[OPTIONS];

__extension__ typedef unsigned __int128 cli_options;
_Static_assert(OPTIONS <= 128, "a set of options has a bit for each");
#define WITH(option) ((cli_options)1 << OPT_##option)
#define WITH_ARCH (WITH(LENGTH) | WITH(LAYER))
#define WITH_FUNCTION                                                                              \
    (WITH(FUNCTION) | WITH(FUNCTION_FILE) | WITH(EXACT) | WITH(OFFSETS) | WITH(ALPHABET))
#define WITH_READING                                                                               \
    (WITH(LABELS) | WITH(COLUMNS) | WITH(DROP) | WITH(LAYOUT) | WITH(CHANNELS) | WITH(RESAMPLE) |  \
     WITH(DIFFERENCE) | WITH(HEADER) | WITH(LABEL_CASE) | WITH(ENCODING))
#define WITH_VIEW (WITH(PANEL) | WITH(TITLE) | WITH(XRANGE) | WITH(YRANGE))
#define WITH_SAMPLING (WITH(SIGNALS) | WITH(SAMPLES) | WITH(SEED) | WITH_READING | WITH(TASK))
#define WITH_PLOT (WITH(PLOT) | WITH_VIEW | WITH(SIZE) | WITH(FONT) | WITH(SCRIPT))
#define WITH_RESULTS (WITH(OUTPUT) | WITH(JSON) | WITH_PLOT)

#endif
