/* What a reader says: its errors, and notes on what it leaves unused. */
#include "io/reader.h"

enum { CLAUSE_SIZE = 512 };

/* Declares `clause` as the text of a function's printf arguments. */
#define FORMAT_CLAUSE(format)                                                                      \
    char clause[CLAUSE_SIZE];                                                                      \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    ckn_vsnprintf(clause, sizeof clause, format, arguments);                                       \
    va_end(arguments)

void ckn_reject(ckn_reader *reader, int line, const char *format, ...)
{
    FORMAT_CLAUSE(format);
    const char *place = line > 0 ? ckn_format(reader->ctx, ", %s %d", reader->unit, line) : "";
    ckn_fail(reader->ctx, CKN_ERR_INPUT, "%s%s: %s%s", reader->name, place, clause,
             reader->options.like && reader->options.shared
                 ? ". Options apply to both files, so lay them out alike"
                 : "");
}

void ckn_remark(ckn_reader *reader, const char *format, ...)
{
    FORMAT_CLAUSE(format);
    if (ckn_ok(reader->ctx))
        ckn_note(reader->ctx, "%s: %s", reader->name, clause);
}

static void cannot_follow(ckn_reader *reader, const char *format, const char *option)
{
    if (reader->options.shared)
        ckn_remark(reader, "%s has no columns, so %s has no effect on it", format, option);
    else
        ckn_reject(reader, 0, "%s has no columns, so %s cannot be applied; leave that option out",
                   format, option);
}

void ckn_check_columnless(ckn_reader *reader, const char *format, bool labelled)
{
    const ckn_load_options *options = &reader->options;
    const ckn_labels labels = options->labels;
    reader->source.kind = CKN_SOURCE_SIGNALS;

    if (options->columns || options->drop)
        cannot_follow(reader, format, "the choice of columns");
    if (options->arrangement == CKN_IN_COLUMNS)
        cannot_follow(reader, format, "the layout in columns");

    /* Scripts say "first" or "last" for whatever format comes, and the result is right. */
    if (labelled && (labels == CKN_LABELS_FIRST || labels == CKN_LABELS_LAST))
        ckn_remark(reader,
                   "%s declares its own labels, so the choice of a label column has no effect",
                   format);
    else if (labels > CKN_LABELS_NONE)
        cannot_follow(reader, format, "the choice of a label column");
}
