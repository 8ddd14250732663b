/* Puts the page together. Every lesson is read before any command runs, so mistakes show early. */
#include "lessons/assets.h"
#include "lessons/html.h"
#include "lessons/section.h"
#include "lessons/stage.h"

typedef struct queued queued;
struct queued {
    const ckn_code_block *block;
    queued *next;
};

typedef struct {
    ckn_ctx *ctx;
    ckn_lesson_host *host;
    ckn_text sections, macros;
    queued *blocks, **end;
    int frames;
    bool has_formulas;
} reading;

static void read_lesson(reading *r, ckn_lesson lesson)
{
    const ckn_markdown markdown = ckn_markdown_read(r->ctx, lesson);
    for (int i = 0; i < markdown.formulas.count && ckn_ok(r->ctx); i++)
        ckn_check_formula(&r->macros, markdown.formulas.items[i].place,
                          markdown.formulas.items[i].tex);
    r->has_formulas |= markdown.formulas.count > 0;

    for (const ckn_element *element = markdown.elements; element && ckn_ok(r->ctx);
         element = element->next) {
        if (element->kind != CKN_ELEMENT_BLOCK)
            continue;

        const char *text = ckn_text_bytes(&element->text).data;
        const ckn_code_block *block = ckn_code_block_parse(r->ctx, r->host, element->place, text);
        queued *entry = CKN_NEW(r->ctx, queued, 1);
        if (block && entry) {
            entry->block = block;
            r->frames += block->frames;
            *r->end = entry;
            r->end = &entry->next;
        }
    }
    ckn_text_add(&r->sections, "%s", ckn_section_html(r->ctx, r->host, markdown));
}

typedef struct {
    const char *mark, *text;
} slot;

/* In one pass, so that a mark in a lesson's text stays text. */
static ckn_bytes filled_template(ckn_ctx *ctx, const slot *slots, int count)
{
    ckn_text page = ckn_text_new(ctx);
    for (const char *c = ckn_page_html; *c;) {
        int i = 0;
        while (i < count && !ckn_starts(c, slots[i].mark))
            i++;
        ckn_text_append(&page, i < count ? slots[i].text : c,
                        i < count ? strlen(slots[i].text) : 1);
        c += i < count ? strlen(slots[i].mark) : 1;
    }
    return ckn_text_bytes(&page);
}

ckn_bytes ckn_lessons_page(ckn_ctx *ctx, ckn_lesson_host *host, int count,
                           const ckn_lesson *lessons)
{
    reading r = {
        .ctx = ctx, .host = host, .sections = ckn_text_new(ctx), .macros = ckn_text_new(ctx)};
    r.end = &r.blocks;
    ckn_lessons_check_build(ctx);
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        read_lesson(&r, lessons[i]);

    ckn_stage stage = ckn_stage_new(ctx, host, r.frames);
    for (const queued *entry = r.blocks; entry && ckn_ok(ctx); entry = entry->next)
        ckn_stage_block(&stage, entry->block);

    const char *licence =
        ckn_format(ctx,
                   "<details><summary>The formulas are set by KaTeX in its fonts, under this "
                   "licence</summary><pre>%s</pre></details>",
                   ckn_html(ctx, ckn_katex_licence));
    const slot slots[] = {{"{katex style}", r.has_formulas ? ckn_katex_style(ctx) : ""},
                          {"{report style}", ckn_report_css},
                          {"{style}", ckn_page_css},
                          {"{main}", ckn_text_bytes(&r.sections).data},
                          {"{version}", CKN_VERSION},
                          {"{licence}", r.has_formulas ? licence : ""},
                          {"{data}", ckn_stage_finish(&stage)},
                          {"{katex}", r.has_formulas ? ckn_katex_js : ""},
                          {"{report script}", ckn_report_js},
                          {"{script}", ckn_page_js}};
    return filled_template(ctx, slots, CKN_LENGTH(slots));
}
