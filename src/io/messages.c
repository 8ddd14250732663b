/* What a reader says: its errors, its warnings, and how it read the file. */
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
    ckn_fail(reader->ctx, CKN_ERR_INPUT, "%s%s: %s", reader->name, place, clause);
}

void ckn_say_guess(ckn_reader *reader, const char *format, ...)
{
    FORMAT_CLAUSE(format);
    ckn_text_add(&reader->guesses, "; %s", clause);
    reader->guessed = true;
}

void ckn_warn_reading(ckn_reader *reader, const char *format, ...)
{
    FORMAT_CLAUSE(format);
    ckn_note(reader->ctx, "%s: %s", reader->name, clause);
    reader->guessed = true;
}

void ckn_places_add(ckn_places *places, int number)
{
    if (places->count < CKN_NAMED_PLACES)
        places->first[places->count] = number;
    places->count++;
}

const char *ckn_places_text(ckn_ctx *ctx, const char *unit, ckn_places places)
{
    ckn_text text = ckn_text_new(ctx);
    ckn_text_add(&text, "%s%s %d", unit, places.count > 1 ? "s" : "", places.first[0]);
    for (int i = 1; i < ckn_min(places.count, CKN_NAMED_PLACES); i++)
        ckn_text_add(&text, "%s%d", i + 1 == places.count ? " and " : ", ", places.first[i]);
    if (places.count > CKN_NAMED_PLACES)
        ckn_text_add(&text, " and %d more", places.count - CKN_NAMED_PLACES);
    return ckn_text_bytes(&text).data;
}

static const char *counted(ckn_ctx *ctx, int count, const char *noun)
{
    return ckn_format(ctx, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *labels_text(const ckn_reader *reader, ckn_dataset data)
{
    const ckn_load_options *options = &reader->options;
    const bool targets = data.task == CKN_REGRESSION && options->needs_labels && !options->like;
    if (!data.labels)
        return "no labels";
    return ckn_format(reader->ctx, "%s %s", targets ? "regression targets" : "labels",
                      reader->label_place ? reader->label_place : "as declared");
}

void ckn_note_reading(ckn_reader *reader, ckn_dataset data)
{
    ckn_ctx *ctx = reader->ctx;
    const ckn_signals x = data.signals;
    if (reader->comments.count > 0)
        ckn_say_guess(reader, "comments are skipped in %s",
                      ckn_places_text(ctx, "line", reader->comments));
    if (!reader->guessed)
        return;

    const char *rest = ckn_text_bytes(&reader->guesses).data;
    if (reader->numbers_only)
        ckn_note(ctx, "%s is read as %s of %s%s", reader->name, counted(ctx, x.count, "row"),
                 counted(ctx, x.length * x.channels, "value"), rest);
    else
        ckn_note(ctx, "%s is read as %s of length %d in %s, with %s%s", reader->name,
                 counted(ctx, x.count, "signal"), x.length, counted(ctx, x.channels, "channel"),
                 labels_text(reader, data), rest);
}

static void cannot_follow(ckn_reader *reader, const char *format, const char *option)
{
    if (reader->options.shared)
        ckn_warn_reading(reader, "%s has no columns, so %s has no effect on it", format, option);
    else
        ckn_reject(reader, 0, "%s has no columns, so %s cannot be applied; leave that option out",
                   format, option);
}

void ckn_check_columnless(ckn_reader *reader, const char *format, bool labelled)
{
    const ckn_load_options *options = &reader->options;
    const ckn_labels labels = options->read.labels;
    reader->source.kind = CKN_SOURCE_SIGNALS;

    if (options->columns || options->drop)
        cannot_follow(reader, format, "the choice of columns");
    if (options->arrangement == CKN_IN_COLUMNS)
        cannot_follow(reader, format, "the layout in columns");

    /* Scripts say "first" or "last" for whatever format comes, and the result is right. */
    if (labelled && (labels == CKN_LABELS_FIRST || labels == CKN_LABELS_LAST))
        ckn_warn_reading(
            reader, "%s declares its own labels, so the choice of a label column has no effect",
            format);
    else if (labels > CKN_LABELS_NONE)
        cannot_follow(reader, format, "the choice of a label column");
}
