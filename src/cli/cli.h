/* One run of a command. A command reads its options, prints text and leaves its other results here;
 * the driver then prints the JSON and writes the files. */
#ifndef CKN_CLI_CLI_H
#define CKN_CLI_CLI_H

#include "cli/options.h"

#include "lessons/lessons.h"
#include "report/comparison.h"
#include "report/result.h"

#include <cknlab/cknlab.h>
#include <jansson.h>
#include <stdio.h>

typedef enum { EXIT_ANSWER, EXIT_CLAIM_FAILED, EXIT_BAD_INPUT } cli_exit;

#define CLI_FORMULAS (WITH(WEIGHTS) | WITH(FUNCTION) | WITH(TAU) | WITH(SIGNAL))

typedef struct cli cli;
typedef struct cli_ledger cli_ledger;

/* Reads a command's options, and calls one ckn_result_of_ function. NULL on failure. */
typedef const ckn_result *cli_question(cli *run);

typedef struct {
    const char *name, *usage, *summary, *details, *example;
    const char *words; /* its first argument's choices, for completion; may be NULL */
    int least_arguments, most_arguments;
    cli_options options;
    bool own_format;    /* -o takes something other than an array */
    bool takes_command; /* its arguments are another command, with that one's options */
    void (*run)(cli *run);
    cli_question *question; /* for cli_ask; may be NULL */
} cli_command;

struct cli {
    ckn_ctx *ctx;
    const cli_command *command;
    const char *values[OPTIONS]; /* NULL when not given; "" for a flag */
    int depth, other_depth, argument_count;
    const char *layers[CKN_MAX_LAYERS], *others[CKN_MAX_LAYERS];
    int sweep_count;
    const char *sweeps[CKN_MAX_VARIED];
    const char **arguments;
    const ckn_arch *arch; /* the last one that was made */
    cli_ledger *ledger;   /* the files that it reads and writes */
    const char *folder; /* a lesson's, with its last slash, to which reading is confined; or NULL */
    bool reads_no_files;

    FILE *out;
    ckn_text *captured;    /* takes the text in place of `out`; NULL at the terminal */
    bool keeps_json;       /* makes the JSON beside the text */
    json_t *json;          /* owned */
    ckn_array array;       /* for -o */
    const char *array_key; /* where the JSON would have it; may be NULL */
    ckn_bytes contents;    /* for -o, in a command's own format */
    ckn_array terms;       /* for --terms */
    ckn_figure *figure;
    const ckn_result *result; /* the one that was given; may be NULL */
    cli_exit exit;
};

/* commands.c: NULL past the last. */
const cli_command *cli_command_at(int index);
extern const cli_command cli_verify, cli_reproduce, cli_operator, cli_response, cli_norm,
    cli_spectrum, cli_inclusion, cli_learning_curve, cli_stability, cli_gram, cli_fit, cli_predict,
    cli_explain, cli_generate, cli_steps, cli_lessons, cli_explore, cli_manual;

/* parse.c: the words start with the command's name. */
void cli_parse(cli *run, int count, const char *const *words);

/* option_values.c: each fails on a bad value. */
bool cli_has(const cli *run, cli_option option);
const char *cli_required(cli *run, cli_option option);
/* Fails when one of these options is given. */
void cli_refuse(cli *run, cli_options options, const char *why);
/* Says in a note that these options, where given, change nothing. */
void cli_ignore(cli *run, cli_options options, const char *why);
void cli_ignore_upper_layers(cli *run, const char *why);
int cli_int(cli *run, cli_option option, int fallback, int least, int most);
unsigned long cli_seed(cli *run);
/* At most `most` whole numbers, none beyond `largest`; returns how many. */
int cli_integers(cli *run, cli_option option, int *values, int most, int largest);
/* The index of the word among the choices, which have blanks between them. */
int cli_choice(cli *run, const char *word, const char *choices, const char *what);
double cli_invariance(cli *run);
/* Fails, for --invariance where the question takes --warp. */
void cli_point_to_warp(cli *run);
ckn_gram_kind cli_gram_kind(const cli *run);

int cli_length(cli *run);
/* Without --layer, one layer of defaults. */
const ckn_arch *cli_arch(cli *run, int length);

/* Where a file that the command line names is found. Every read goes through it. */
const char *cli_path(const cli *run, const char *name);
/* A number of 0 or more; 0 where it is not given. */
double cli_amount(cli *run, cli_option option);
/* The six indices of E_alpha. */
const int *cli_alpha(cli *run);
/* The digits and the kind of kernel. */
ckn_norm_options cli_norm_options(cli *run);

/* targets.c: each fails where a result would overwrite an input or another result. These two take
 * the files that the options name. */
void cli_check_outputs(cli *run);
void cli_check_inputs(cli *run);
void cli_will_read(cli *run, const char *path);
void cli_will_write(cli *run, const char *path);

/* reading.c */
ckn_load_options cli_load_options(cli *run, ckn_labels fallback);
/* All zeros on failure. */
ckn_loaded cli_load(cli *run, const char *path, ckn_load_options options);
/* Loads, and takes differences if the options say so. */
ckn_loaded cli_prepare(cli *run, const char *path, ckn_load_options options);
/* Likewise, for a command that needs no labels. */
ckn_signals cli_read_signals(cli *run, const char *path);
/* NULL on failure. */
const ckn_model *cli_load_model(cli *run, const char *path);

/* function.c */
const ckn_alphabet *cli_alphabet(cli *run);

typedef struct {
    const ckn_arch *arch;
    const ckn_alphabet *alphabet; /* from --alphabet or --signals */
    const ckn_function *f;
} cli_subject;

/* Without --function or --function-file, f is NULL or, if it is needed, the labels of --signals. */
cli_subject cli_subject_of(cli *run, bool needs_function);
/* From --weights or --weights-file. */
const ckn_function *cli_weights(cli *run, const ckn_arch *arch);

/* sweep.c: asks the question and gives its result or, with --sweep, compares those of the cases. */
void cli_run_cases(cli *run);

/* runner.c: a command line's result in memory, for lessons and the explorer. It prints nothing
 * and writes no file. Progress goes to the context's listener. */
/* Parses words that start with a command's name, and refuses the options that print or write.
 * `where` is for messages, as in "in a lesson". */
cli cli_prepare_run(ckn_ctx *ctx, ckn_words command, const char *where);
/* Makes the text and the figure. */
ckn_outcome cli_capture(cli *run, ckn_words command);

/* output.c */
void cli_say(cli *run, const char *format, ...) CKN_PRINTF(2, 3);
void cli_print_json(cli *run);
/* Keeps back what is printed, so that a reader that stalls or leaves cannot cost a file. */
void cli_hold_output(cli *run);
/* Prints what was kept back. The second also stops keeping it. */
void cli_flush_output(cli *run);
void cli_release_output(cli *run);
/* The errno of the first failure to print; 0 without one. */
int cli_output_error(void);
/* Leaves an array for -o or, without it, prints it as CSV or adds it to the JSON. */
void cli_give_array(cli *run, const char *key, ckn_array array);
/* The question's result, in the forms and words that this run needs. */
const ckn_result *cli_ask(cli *run);
/* Prints its text, and leaves the rest for the driver. Does nothing for NULL. */
void cli_give_result(cli *run, const ckn_result *result);

/* pictures.c: cli_will_write for every file that cli_save_figure writes for this path. */
void cli_will_draw(cli *run, const char *path);
/* Fails for a size or a font that is wrong or has no use. */
void cli_check_look(cli *run);
/* The picture and, with --script, its data and script. */
void cli_save_figure(cli *run, const ckn_figure *figure, const char *path);

/* lessons.c: the page of the built-in course. */
ckn_bytes cli_course(ckn_ctx *ctx);

/* gram.c: the kernel between the signals of two files; the second may be NULL. */
ckn_mat cli_gram_of(cli *run, const char *path, const char *other);

/* help.c */
void cli_help(cli *run, const cli_command *command); /* NULL for the overview */
bool cli_takes(const cli_command *command, cli_option option);
extern const char CLI_ABOUT[], CLI_LAYERS[], CLI_EXITS[];

/* progress.c: one line on standard error while the run goes on. */
void cli_progress_start(const char *task);
void cli_progress_report(const char *task, double fraction);
/* Other text is printed between these two, so that it does not run into the line. */
void cli_progress_pause(void);
void cli_progress_resume(void);
void cli_progress_stop(void);
/* In seconds, from any start. */
double cli_now(void);

/* messages.c: errors and notes on standard error. */
ckn_listener *cli_listener(const cli *run);
/* The flag that follows a remedy, such as "pass --digits 6"; NULL for none. */
const char *cli_remedy(ckn_ctx *ctx, ckn_setting setting);
/* A line with the library's message, and the flags that follow its advice. */
void cli_complain(const cli *run, const char *label, const char *message);

#endif
