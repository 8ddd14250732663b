/* md4c reads a lesson three times: to tell prose from code, to find the lines of the elements, and
 * to write the HTML. */
#include "lessons/markdown.h"
#include "lessons/html.h"

#if CKN_HAS_MD4C

#include <md4c-html.h>
#include <stdint.h>

/* Without md4c's own formulas, whose rules differ between its versions. */
static const unsigned DIALECT =
    MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_PERMISSIVEURLAUTOLINKS;

typedef struct {
    ckn_ctx *ctx;
    ckn_bytes source;
    size_t offset;
    ckn_place place; /* of that offset */
    bool *prose;     /* for each byte, in the first reading */
    ckn_element *first, *last;
    ckn_element *open;     /* the block that takes the text */
    ckn_element *unplaced; /* whose line is that of the next text */
    int images;            /* in whose descriptions md4c writes no tags */
    bool cell_has_text;
    bool warned;
} element_reader;

/* md4c hands over pieces of the source, and now and then a blank or a line's end of its own. */
static bool move_to(element_reader *s, const char *text)
{
    const size_t offset = (uintptr_t)text - (uintptr_t)s->source.data;
    if (offset >= s->source.size)
        return false;
    for (; s->offset < offset; s->offset++)
        s->place.line += strchr("\n" CKN_CUT_LINE_END, s->source.data[s->offset]) != NULL;
    return true;
}

static ckn_element *add_element(element_reader *s)
{
    ckn_element *element = CKN_NEW(s->ctx, ckn_element, 1);
    if (element) {
        *element = (ckn_element){.place = s->place, .text = ckn_text_new(s->ctx)};
        *(s->last ? &s->last->next : &s->first) = element;
        s->last = element;
    }
    return element;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *state)
{
    element_reader *s = state;
    s->cell_has_text = false;
    if (type != MD_BLOCK_CODE)
        return 0;

    const MD_ATTRIBUTE *kind = &((const MD_BLOCK_CODE_DETAIL *)detail)->lang;
    if (kind->size == strlen("cknlab") && ckn_starts(kind->text, "cknlab")) {
        move_to(s, kind->text);
        s->open = add_element(s);
    }
    return 0;
}

/* md4c drops the cells beyond those of the heading. The reader is in the last one that it kept. */
static void check_row_end(const element_reader *s)
{
    const char *c = s->source.data + s->offset + 1;
    while (*c && *c != '\n' && (*c != '|' || c[-1] == '\\'))
        c++;
    c += strspn(c, "| \t");
    if (*c && *c != '\n')
        ckn_fail_at(s->ctx, s->place,
                    "this row has more cells than the table's heading; add a heading, or write \\| "
                    "for a bar inside a cell");
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *state)
{
    element_reader *s = state;
    (void)detail;
    if (type == MD_BLOCK_TR && s->cell_has_text)
        check_row_end(s);
    s->open = s->unplaced = NULL;
    return !ckn_ok(s->ctx);
}

static int enter_span(MD_SPANTYPE type, void *detail, void *state)
{
    element_reader *s = state;
    if (s->images == 0 && (type == MD_SPAN_A || type == MD_SPAN_IMG))
        s->unplaced = add_element(s);
    if (s->images == 0 && type == MD_SPAN_IMG && s->unplaced) {
        element_reader ahead = *s; /* a reference's address may stand far below */
        move_to(&ahead, ((const MD_SPAN_IMG_DETAIL *)detail)->src.text);
        s->unplaced->place = ahead.place;
    }
    s->images += type == MD_SPAN_IMG;
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *state)
{
    element_reader *s = state;
    (void)detail;
    s->images -= type == MD_SPAN_IMG;
    s->unplaced = NULL;
    return 0;
}

static void note_html(element_reader *s, const char *text, size_t size)
{
    if (!s->warned && (memmem(text, size, "</", 2) || memmem(text, size, "<!--", 4))) {
        ckn_note(s->ctx, "%s, line %d: HTML in a lesson is shown as text", s->place.file,
                 s->place.line);
        s->warned = true;
    }
}

static int take_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *state)
{
    element_reader *s = state;
    const bool in_source = move_to(s, text);
    if (in_source && s->unplaced) {
        s->unplaced->place = s->place;
        s->unplaced = NULL;
    }
    s->cell_has_text = true;
    if (s->open)
        ckn_text_append(&s->open->text, text, size);
    if (type == MD_TEXT_NORMAL && in_source && s->prose)
        memset(s->prose + (text - s->source.data), true, size);
    if (type == MD_TEXT_NORMAL && !s->prose)
        note_html(s, text, size);
    move_to(s, text + size - 1);
    return 0;
}

static int walk(element_reader *s, unsigned flags)
{
    const MD_PARSER parser = {.flags = flags,
                              .enter_block = enter_block,
                              .leave_block = leave_block,
                              .enter_span = enter_span,
                              .leave_span = leave_span,
                              .text = take_text};
    return md_parse(s->source.data, (MD_SIZE)s->source.size, &parser, s);
}

/* Without tables, in which a formula's bar would end a cell. */
static const bool *find_prose(ckn_ctx *ctx, ckn_bytes source)
{
    element_reader s = {ctx, source, .prose = CKN_NEW(ctx, bool, (double)source.size + 1)};
    if (!s.prose)
        return NULL;

    walk(&s, MD_FLAG_NOHTML);
    for (const char *c = strstr(source.data, "://"); c; c = strstr(c + 1, "://"))
        memset(s.prose + (c - source.data), false, strcspn(c, " \n)>]`")); /* an address */
    return s.prose;
}

static void take_html(const MD_CHAR *text, MD_SIZE size, void *html)
{
    ckn_text_append(html, text, size);
}

/* Settings for other programs between two lines of --- become as many empty lines. */
static ckn_bytes without_front_matter(ckn_ctx *ctx, ckn_bytes source)
{
    static const char RULE[] = "---\n";
    if (!ckn_starts(source.data, RULE))
        return source;

    const char *first = source.data + strlen(RULE);
    const char *end = strstr(first, "\n---\n");
    if (!end || first[strspn(first, "abcdefghijklmnopqrstuvwxyz-_")] != ':')
        return source;

    ckn_text text = ckn_text_new(ctx);
    for (const char *c = source.data; c <= end; c++)
        ckn_text_append(&text, c, *c == '\n');
    ckn_text_add(&text, "%s", end + strlen(RULE));
    return ckn_text_bytes(&text);
}

ckn_markdown ckn_markdown_read(ckn_ctx *ctx, ckn_lesson lesson)
{
    const ckn_bytes whole = without_front_matter(ctx, lesson.text);
    const ckn_formulas formulas = ckn_formulas_cut(ctx, lesson.path, whole, find_prose(ctx, whole));
    const ckn_bytes source = formulas.text;
    element_reader s = {.ctx = ctx, .source = source, .place = {lesson.path, 1}};
    ckn_text html = ckn_text_new(ctx);

    if (walk(&s, DIALECT) != 0 ||
        md_html(source.data, (MD_SIZE)source.size, take_html, &html, DIALECT, 0) != 0)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s is too large to read; split it", lesson.path);
    if (html.size == 0)
        ckn_fail(ctx, CKN_ERR_INPUT, "%s is empty; write a lesson in it", lesson.path);
    return (ckn_markdown){ckn_formulas_restore(ctx, &formulas, ckn_text_bytes(&html).data), s.first,
                          formulas};
}

#else

ckn_markdown ckn_markdown_read(ckn_ctx *ctx, ckn_lesson lesson)
{
    (void)lesson;
    ckn_lessons_check_build(ctx);
    return (ckn_markdown){.html = ""};
}

#endif
