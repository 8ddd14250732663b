/* Puts the page together. Every lesson is read before any command runs, so mistakes show early. */
#include "lessons/assets.h"
#include "lessons/code_block.h"
#include "lessons/html.h"
#include "lessons/markdown.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    ckn_ctx *ctx;
    ckn_lesson_host *host;
    ckn_text html, macros;
    ckn_code_block *blocks, **end;
    bool has_formulas;
} page;

static const char *past(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

/* Each of these is given its tag, and returns where md4c's HTML goes on. */
static const char *block(page *p, const ckn_element *element, const char *tag)
{
    *p->end = ckn_code_block_parse(p->ctx, p->host, element->place, element->text.data);
    if (*p->end)
        p->end = &(*p->end)->next;
    ckn_text_add(&p->html, "<figure></figure>"); /* which the page's script fills */
    return past(tag, "</code></pre>");
}

/* md4c has resolved the entities, and has escaped blanks, controls and quotes. */
static bool has_scheme(const char *address)
{
    return address[strcspn(address, ":/?#\"")] == ':';
}

static const char *link(page *p, const ckn_element *element, const char *tag)
{
    static const char *const harmless[] = {"http:", "https:", "mailto:"};
    const char *address = past(tag, "\"");
    bool kept = !has_scheme(address);
    for (int i = 0; i < CKN_LENGTH(harmless); i++)
        kept |= strncasecmp(address, harmless[i], strlen(harmless[i])) == 0;
    if (kept) {
        ckn_text_add(&p->html, "<a href=\"");
        return address;
    }

    ckn_note(p->ctx,
             "%s, line %d: the link is shown as plain text; make its address relative, or start it "
             "with http, https or mailto",
             element->place.file, element->place.line);
    ckn_text_add(&p->html, "<a");
    return past(address, "\"");
}

static const char *path_in(ckn_ctx *ctx, const char *address)
{
    ckn_text path = ckn_text_new(ctx);
    for (const char *c = address; *c && *c != '"'; c++)
        if (*c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            ckn_text_add(&path, "%c", (int)strtol((char[]){c[1], c[2], '\0'}, NULL, 16));
            c += 2;
        } else if (ckn_starts(c, "&amp;") || ckn_starts(c, "&#x27;")) {
            ckn_text_add(&path, "%c", c[1] == '#' ? '\'' : '&');
            c = past(c, ";") - 1;
        } else {
            ckn_text_append(&path, c, 1);
        }
    return ckn_text_bytes(&path).data;
}

static const char *image(page *p, const ckn_element *element, const char *tag)
{
    ckn_ctx *ctx = p->ctx;
    const char *address = past(tag, "\"");
    const char *path = path_in(ctx, address);
    if (has_scheme(address))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the page works offline, so it cannot show '%.60s'; save the picture beside the "
                 "lesson, and name that file",
                 path);

    const char *found = ckn_lesson_file(ctx, ckn_folder_of(ctx, element->place), path);
    p->host->will_read(p->host, found);
    ckn_text_add(&p->html, "<img src=\"%s\"", ckn_picture_address(ctx, found));
    ckn_locate_error(ctx, element->place, "");
    return past(address, "\"");
}

static void add_lesson(page *p, ckn_lesson lesson)
{
    static const struct {
        const char *start;
        const char *(*rewrite)(page *, const ckn_element *, const char *);
    } tags[] = {{"<pre><code class=\"language-cknlab\">", block},
                {"<a href=\"", link},
                {"<img src=\"", image}};
    const ckn_markdown markdown = ckn_markdown_read(p->ctx, lesson);
    for (int i = 0; i < markdown.formulas.count && ckn_ok(p->ctx); i++)
        ckn_check_formula(&p->macros, markdown.formulas.items[i].place,
                          markdown.formulas.items[i].tex);
    p->has_formulas |= markdown.formulas.count > 0;

    const ckn_element unknown = {.place = {lesson.path, 1}, .text = ckn_text_new(p->ctx)};
    const ckn_element *element = markdown.elements;
    ckn_text_add(&p->html, "<section>\n");
    for (const char *c = markdown.html; *c && ckn_ok(p->ctx);) {
        int kind = 0;
        while (kind < CKN_LENGTH(tags) && !ckn_starts(c, tags[kind].start))
            kind++;
        if (kind < CKN_LENGTH(tags)) {
            c = tags[kind].rewrite(p, element ? element : &unknown, c);
            element = element ? element->next : NULL;
            continue;
        }

        const size_t size = 1 + strcspn(c + 1, "<");
        ckn_text_append(&p->html, c, size);
        c += size;
    }
    ckn_text_add(&p->html, "</section>\n");
}

typedef struct {
    const char *mark, *text;
} slot;

/* In one pass, so that a mark in a lesson's text stays text. */
static ckn_bytes filled_template(ckn_ctx *ctx, const slot *slots, int count)
{
    ckn_text out = ckn_text_new(ctx);
    for (const char *c = ckn_page_html; *c;) {
        int i = 0;
        while (i < count && !ckn_starts(c, slots[i].mark))
            i++;
        ckn_text_append(&out, i < count ? slots[i].text : c, i < count ? strlen(slots[i].text) : 1);
        c += i < count ? strlen(slots[i].mark) : 1;
    }
    return ckn_text_bytes(&out);
}

ckn_bytes ckn_lessons_page(ckn_ctx *ctx, ckn_lesson_host *host, int count,
                           const ckn_lesson *lessons)
{
    page p = {ctx, host, ckn_text_new(ctx), ckn_text_new(ctx), .end = &p.blocks};
    ckn_lessons_check_build(ctx);
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        add_lesson(&p, lessons[i]);

    const char *data = ckn_run_blocks(ctx, host, p.blocks);
    const char *licence =
        ckn_format(ctx,
                   "<details><summary>The formulas are set by KaTeX in its fonts, under this "
                   "licence</summary><pre>%s</pre></details>",
                   ckn_html(ctx, ckn_katex_licence));
    const slot slots[] = {{"{katex style}", p.has_formulas ? ckn_katex_style(ctx) : ""},
                          {"{report style}", ckn_report_css},
                          {"{style}", ckn_page_css},
                          {"{main}", ckn_text_bytes(&p.html).data},
                          {"{version}", CKN_VERSION},
                          {"{licence}", p.has_formulas ? licence : ""},
                          {"{data}", data},
                          {"{katex}", p.has_formulas ? ckn_katex_js : ""},
                          {"{report script}", ckn_report_js},
                          {"{script}", ckn_page_js}};
    return filled_template(ctx, slots, CKN_LENGTH(slots));
}
