#include "lessons/code_block.h"
#include "lessons/html.h"

#include <ctype.h>

typedef struct {
    ckn_ctx *ctx;
    ckn_code_block *block;
    ckn_place place;
    const char *keyword;
    const char *subject, *value; /* before and after the first =; the second may be NULL */
} statement;

static bool is(const statement *s, const char *keyword)
{
    return strcmp(s->keyword, keyword) == 0;
}

static bool is_name(const char *text)
{
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_')
            return false;
    return isalpha((unsigned char)*text);
}

static ckn_slider *slider_named(ckn_code_block *block, const char *name)
{
    for (int i = 0; i < block->slider_count; i++)
        if (strcmp(block->sliders[i].name, name) == 0)
            return &block->sliders[i];
    return NULL;
}

static ckn_words different_words(const statement *s)
{
    const ckn_words words = ckn_shell_words(s->ctx, s->place, s->value ? s->value : "");
    for (int i = 0; i < ckn_min(words.count, CKN_MAX_FRAMES); i++) {
        const size_t size = strlen(words.items[i]);
        if (ckn_index_of(words, words.items[i]) < i)
            ckn_fail_at(s->ctx, s->place, "'%.40s' is there twice; give it once", words.items[i]);
        if (size > 0 && words.items[i][size - 1] == ',' && is(s, "slider"))
            ckn_fail_at(s->ctx, s->place,
                        "'%.40s' ends in a comma; separate the values with spaces only",
                        words.items[i]);
    }
    return words;
}

static void read_slider(const statement *s)
{
    ckn_code_block *block = s->block;
    const ckn_words values = different_words(s);
    if (!is_name(s->subject) || values.count == 0)
        ckn_fail_at(s->ctx, s->place,
                    "this is not a slider; write a name and then values with spaces between them, "
                    "as in: slider d = 0 1 2");
    else if (slider_named(block, s->subject))
        ckn_fail_at(s->ctx, s->place, "there is a slider %.40s already; use another name",
                    s->subject);
    else if (block->slider_count == CKN_MAX_SLIDERS ||
             values.count > CKN_MAX_FRAMES / block->frames)
        ckn_fail_at(
            s->ctx, s->place,
            "a block may have at most %d sliders and %d combinations of their values; use fewer",
            CKN_MAX_SLIDERS, CKN_MAX_FRAMES);
    if (!ckn_ok(s->ctx))
        return;

    block->frames *= values.count;
    block->sliders[block->slider_count++] =
        (ckn_slider){s->place, s->subject, s->subject, values, values, 0};
}

/* For the lines label, names and start. */
static void describe_slider(const statement *s)
{
    ckn_slider *slider = slider_named(s->block, s->subject);
    if (!s->value || !*s->value) {
        ckn_fail_at(s->ctx, s->place, "the line needs a slider and a value; write %s SLIDER = ...",
                    s->keyword);
    } else if (!slider) {
        ckn_fail_at(s->ctx, s->place, "there is no slider '%.40s' above this line; add it first",
                    s->subject);
    } else if (is(s, "label")) {
        slider->label = s->value;
    } else if (is(s, "names")) {
        slider->names = different_words(s);
        if (slider->names.count != slider->values.count)
            ckn_fail_at(
                s->ctx, s->place,
                "there are %d names for %d values; give one each, in quotes if it has spaces",
                slider->names.count, slider->values.count);
    } else {
        const ckn_words words = different_words(s);
        slider->start = words.count == 1 ? ckn_index_of(slider->values, words.items[0]) : -1;
        if (slider->start < 0)
            ckn_fail_at(s->ctx, s->place,
                        "the slider %s has no value '%.40s'; name one of its values", slider->name,
                        s->value);
    }
}

static void add_choice(const statement *s, ckn_choices *choices)
{
    if (!*s->subject)
        ckn_fail_at(s->ctx, s->place, "no %s is named; write its name after the word", s->keyword);
    else if (choices->count == CKN_MAX_CHOICES)
        ckn_fail_at(s->ctx, s->place, "a block may have at most %d lines of this kind; use fewer",
                    CKN_MAX_CHOICES);
    else
        choices->items[choices->count++] = (ckn_choice){s->place, s->subject, s->value};
}

static void read_axes(const statement *s)
{
    s->block->free_axes = strcmp(s->subject, "free") == 0;
    if (s->value || (!s->block->free_axes && strcmp(s->subject, "fixed") != 0))
        ckn_fail_at(s->ctx, s->place,
                    "this is no setting of the axes; write axes fixed or axes free");
}

static void read_command(ckn_ctx *ctx, ckn_code_block *block, ckn_place place, const char *line)
{
    ckn_words words = ckn_shell_words(ctx, place, line);
    if (words.count > 1 && strcmp(words.items[0], "cknlab") == 0)
        words = (ckn_words){words.count - 1, words.items + 1};

    if (block->command.count > 0)
        ckn_fail_at(ctx, place,
                    "this line is read as a command, but line %d is one already; to continue a "
                    "command, end its line in \\, and start any other line with slider, label, "
                    "names, start, panel, result or axes",
                    block->place.line);
    block->command = words;
    block->place = place;
}

static void read_line(ckn_ctx *ctx, ckn_code_block *block, ckn_place place, const char *line)
{
    const size_t size = strcspn(line, " \t");
    const ckn_words parts = ckn_split(ctx, line + size, '=');
    if (!*line || *line == '#' || parts.count == 0)
        return;

    const char *sign = strchr(line + size, '=');
    const statement s = {ctx,
                         block,
                         place,
                         ckn_format(ctx, "%.*s", (int)size, line),
                         parts.items[0],
                         sign ? sign + 1 + strspn(sign + 1, " \t") : NULL};
    if (is(&s, "slider"))
        read_slider(&s);
    else if (is(&s, "label") || is(&s, "names") || is(&s, "start"))
        describe_slider(&s);
    else if (is(&s, "panel") || is(&s, "result"))
        add_choice(&s, is(&s, "panel") ? &block->panels : &block->results);
    else if (is(&s, "axes"))
        read_axes(&s);
    else
        read_command(ctx, block, place, line);
}

/* A line that ends in a backslash goes on in the next. */
static void read_lines(ckn_ctx *ctx, ckn_code_block *block, ckn_place fence, const char *text)
{
    const ckn_words lines = ckn_split(ctx, ckn_replaced(ctx, text, CKN_HARD_BLANK, " "), '\n');
    for (int i = 0; i < lines.count && ckn_ok(ctx);) {
        const ckn_place place = {fence.file, fence.line + 1 + i};
        ckn_text whole = ckn_text_new(ctx);
        for (bool goes_on = true; goes_on && i < lines.count; i++) {
            const size_t size = strlen(lines.items[i]);
            goes_on = size > 0 && lines.items[i][size - 1] == '\\';
            ckn_text_append(&whole, lines.items[i], size - goes_on);
            ckn_text_append(&whole, " ", goes_on);
        }
        if (whole.data)
            read_line(ctx, block, place, ckn_trim(whole.data));
    }
}

static void check_use(ckn_ctx *ctx, const ckn_code_block *block, const ckn_slider *slider)
{
    const char *mark = ckn_format(ctx, "{%s}", slider->name);
    for (int i = 0; i < block->command.count; i++)
        if (strstr(block->command.items[i], mark))
            return;
    ckn_fail_at(ctx, slider->place,
                "the slider has no effect; write %s in the command where its value belongs", mark);
}

ckn_code_block *ckn_code_block_parse(ckn_ctx *ctx, ckn_lesson_host *host, ckn_place fence,
                                     const char *text)
{
    ckn_code_block *block = CKN_NEW(ctx, ckn_code_block, 1);
    if (!block)
        return NULL;

    block->frames = 1;
    read_lines(ctx, block, fence, text);
    if (block->command.count == 0)
        ckn_fail_at(ctx, fence, "the block has no command; add one, such as norm and its options");
    for (int i = 0; i < block->slider_count; i++)
        check_use(ctx, block, &block->sliders[i]);

    for (int frame = 0; frame < block->frames && ckn_ok(ctx); frame++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_words command = ckn_frame_command(ctx, host, block, frame);
        const char *settings = frame > 0 ? ckn_frame_settings(ctx, block, frame) : "";
        if (ckn_ok(ctx)) {
            host->check(host, command);
            ckn_locate_error(ctx, block->place, settings);
        }
        ckn_scope_end(ctx, scope);
    }
    return ckn_ok(ctx) ? block : NULL;
}
