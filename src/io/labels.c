/* From the records' labels to classes or regression targets. */
#include "io/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* Whole numbers of more different values are seldom classes. */
enum { FEW_CLASSES = 20, DIGITS = 10 };

/* With one spelling for each accented letter, and if asked in one letter case. */
static const char *composed(ckn_ctx *ctx, const char *text, bool folded)
{
    utf8proc_uint8_t *mapped = NULL;
    const int options =
        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | (folded ? UTF8PROC_CASEFOLD : 0);
    if (utf8proc_map((const utf8proc_uint8_t *)text, 0, &mapped, (utf8proc_option_t)options) < 0)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the label '%.40s' does not fit in memory; shorten it", text);
    const char *copy = mapped ? ckn_format(ctx, "%s", (const char *)mapped) : "";
    free(mapped);
    return copy;
}

/* Such as 1.5, $12.50, 12% or 1,458.80 kg; but not a plain whole number, or a name such as #1. */
static bool is_quantity(ckn_field label)
{
    enum { LONGEST_UNIT = 4 };
    if (label.kind == CKN_FIELD_NUMBER)
        return ckn_count_fractions((ckn_row){.count = 1, .fields = &label}) > 0;

    const char *c = label.text;
    while (*c && *c != '#' && !isalnum((unsigned char)*c))
        c++;
    return isdigit((unsigned char)*c) && strlen(c + strspn(c, "0123456789.,' ")) <= LONGEST_UNIT;
}

/* A unit or a thousands mark, or one word among measurements, would make each of them a class. */
static void doubt_classes_of_words(ckn_reader *reader, ckn_row labels, int distinct)
{
    int quantities = 0;
    int with_digits = 0;
    int word = 0;
    for (int i = labels.count - 1; i >= 0; i--) {
        const ckn_field label = labels.fields[i];
        quantities += is_quantity(label);
        with_digits += label.kind == CKN_FIELD_NUMBER || strpbrk(label.text, "0123456789");
        word = label.kind == CKN_FIELD_NUMBER ? word : i;
    }
    if (distinct <= 2 ||
        2 * (2 * distinct > labels.count ? with_digits : quantities) <= labels.count)
        return;

    ckn_advise(reader->ctx, CKN_SETTING_TASK, "classification");
    ckn_reject(reader, reader->records[word].line,
               "the label '%.40s' is not a plain number, though the labels look like measurements; "
               "write them without units or thousands marks, or ask for classification",
               labels.fields[word].text);
}

/* Words are classes. So are whole numbers, unless they are many and most of them come once. */
static ckn_task choose_task(ckn_reader *reader, ckn_row labels)
{
    const ckn_load_options *options = &reader->options;
    if (options->fixed_task || reader->task_declared)
        return options->fixed_task ? options->task : reader->task;

    const int distinct = ckn_count_distinct(reader->ctx, labels);
    const bool decides = options->needs_labels && !options->like;
    const bool numbers = ckn_count_kind(labels, CKN_FIELD_NUMBER) == labels.count;
    const bool repeat = 2 * distinct <= labels.count;
    if (!numbers && decides)
        doubt_classes_of_words(reader, labels, distinct);
    if (!numbers)
        return CKN_CLASSIFICATION;
    if (ckn_count_fractions(labels) > 0 || (distinct > FEW_CLASSES && !repeat))
        return CKN_REGRESSION;

    bool numbered = true; /* as classes are, from 0 or 1 */
    for (int i = 0; i < labels.count; i++)
        numbered &=
            labels.fields[i].value >= -1 && labels.fields[i].value <= ckn_max(distinct, DIGITS);
    if (decides && distinct > 2 && !numbered && (distinct > FEW_CLASSES || !repeat)) {
        ckn_advise(reader->ctx, CKN_SETTING_TASK, "regression");
        ckn_advise(reader->ctx, CKN_SETTING_TASK, "classification");
        ckn_reject(reader, 0,
                   "the labels are %d different whole numbers, which could be regression targets "
                   "or classes; say which",
                   distinct);
    }
    return CKN_CLASSIFICATION;
}

typedef struct {
    const char *name, *composed, *folded;
} known_class;

/* The class that the label spells, or else the first that it spells but for letter case; or -1. */
static int find_class(const known_class *classes, int count, known_class label)
{
    int found = -1;
    for (int c = count - 1; c >= 0; c--) {
        if (strcmp(classes[c].composed, label.composed) == 0)
            return c;
        found = strcmp(classes[c].folded, label.folded) == 0 ? c : found;
    }
    return found;
}

/* Gives each label the spelling of the earlier file's class, or of its first row here. */
static ckn_words gather_classes(ckn_reader *reader, const char **labels)
{
    ckn_ctx *ctx = reader->ctx;
    const ckn_load_options *options = &reader->options;
    const ckn_words earlier = options->like ? options->like->classes : (ckn_words){0};
    const bool may_ask = !reader->classes_declared || options->like;
    known_class *classes = CKN_NEW(ctx, known_class, (double)earlier.count + reader->count);
    const char **names = CKN_NEW(ctx, const char *, (double)earlier.count + reader->count);
    int count = 0;
    for (int i = -earlier.count; names && i < reader->count && ckn_ok(ctx); i++) {
        const char *text = i < 0 ? earlier.items[i + earlier.count] : labels[i];
        const char *own = composed(ctx, text, false);
        const known_class label = {i < 0 ? text : own, own, composed(ctx, text, true)};
        int found = i < 0 ? -1 : find_class(classes, count, label);

        const bool other_case = found >= 0 && strcmp(classes[found].composed, own) != 0;
        if (other_case && options->label_case == CKN_CASE_UNSAID && may_ask) {
            ckn_advise(ctx, CKN_SETTING_LABEL_CASE, "merge");
            ckn_advise(ctx, CKN_SETTING_LABEL_CASE, "keep");
            ckn_reject(reader, reader->records[i].line,
                       "the classes '%.40s' and '%.40s' differ only in letter case; say whether "
                       "they are one",
                       own, names[found]);
        }
        if (found < 0 || (other_case && options->label_case != CKN_CASE_MERGE)) {
            found = count++;
            classes[found] = label;
            names[found] = label.name;
        }
        if (i >= 0)
            labels[i] = names[found];
    }
    return (ckn_words){count, names};
}

ckn_dataset ckn_with_labels(ckn_reader *reader, ckn_signals signals)
{
    ckn_ctx *ctx = reader->ctx;
    const ckn_load_options *options = &reader->options;
    const ckn_row fields = {.count = reader->count,
                            .fields = CKN_NEW(ctx, ckn_field, reader->count)};
    const char **labels = CKN_NEW(ctx, const char *, reader->count);
    if (!labels)
        return (ckn_dataset){0};
    for (int i = 0; i < fields.count; i++)
        fields.fields[i] = reader->records[i].label;

    /* Where all are numbers and none is declared, 2 and 2.0e+00 get one spelling. */
    const bool as_written =
        reader->classes_declared || ckn_count_kind(fields, CKN_FIELD_NUMBER) < fields.count;
    for (int i = 0; i < fields.count; i++) {
        labels[i] = fields.fields[i].text;
        if (as_written || (options->like && ckn_class_of(options->like->classes, labels[i]) >= 0))
            continue;

        ckn_text text = ckn_text_new(ctx);
        ckn_text_add_exact(&text, fields.fields[i].value + 0.0); /* which turns -0 into 0 */
        labels[i] = ckn_text_bytes(&text).data;
    }

    const ckn_task task = choose_task(reader, fields);
    const bool used = options->needs_labels || (options->like && options->like->classes.count > 0);
    if (task == CKN_CLASSIFICATION && used)
        reader->source.classes = gather_classes(reader, labels);
    return (ckn_dataset){signals, labels, task};
}
