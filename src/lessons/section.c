#include "lessons/section.h"
#include "lessons/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    ckn_ctx *ctx;
    ckn_lesson_host *host;
    ckn_text html;
    const ckn_element *elements;
} section;

static const char *past(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

static ckn_place take_element(section *s)
{
    if (!s->elements)
        return (ckn_place){"the lesson", 1};
    const ckn_place place = s->elements->place;
    s->elements = s->elements->next;
    return place;
}

/* Each of these is given its tag, and returns where md4c's HTML goes on. */
static const char *block(section *s, const char *tag)
{
    take_element(s);
    ckn_text_add(&s->html, "<figure></figure>"); /* which the page's script fills */
    return past(tag, "</code></pre>");
}

/* md4c has resolved the entities, and has escaped blanks, controls and quotes. */
static bool has_scheme(const char *address)
{
    return address[strcspn(address, ":/?#\"")] == ':';
}

static const char *link(section *s, const char *tag)
{
    static const char *const harmless[] = {"http:", "https:", "mailto:"};
    const ckn_place place = take_element(s);
    const char *address = past(tag, "\"");
    bool kept = !has_scheme(address);
    for (int i = 0; i < CKN_LENGTH(harmless); i++)
        kept |= strncasecmp(address, harmless[i], strlen(harmless[i])) == 0;
    if (kept) {
        ckn_text_add(&s->html, "<a href=\"");
        return address;
    }

    ckn_note(s->ctx,
             "%s, line %d: the link is shown as plain text; make its address relative, or start it "
             "with http, https or mailto",
             place.file, place.line);
    ckn_text_add(&s->html, "<a");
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

static const char *image(section *s, const char *tag)
{
    ckn_ctx *ctx = s->ctx;
    const ckn_place place = take_element(s);
    const char *address = past(tag, "\"");
    const char *path = path_in(ctx, address);
    if (has_scheme(address))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the page works offline, so it cannot show '%.60s'; save the picture beside the "
                 "lesson, and name that file",
                 path);

    const char *found = ckn_lesson_file(ctx, ckn_folder_of(ctx, place), path);
    s->host->will_read(s->host, found);
    ckn_text_add(&s->html, "<img src=\"%s\"", ckn_picture_address(ctx, found));
    ckn_locate_error(ctx, place, "");
    return past(address, "\"");
}

const char *ckn_section_html(ckn_ctx *ctx, ckn_lesson_host *host, ckn_markdown markdown)
{
    static const struct {
        const char *start;
        const char *(*rewrite)(section *, const char *);
    } tags[] = {{"<pre><code class=\"language-cknlab\">", block},
                {"<a href=\"", link},
                {"<img src=\"", image}};
    section s = {ctx, host, ckn_text_new(ctx), markdown.elements};

    ckn_text_add(&s.html, "<section>\n");
    for (const char *c = markdown.html; *c && ckn_ok(ctx);) {
        int kind = 0;
        while (kind < CKN_LENGTH(tags) && !ckn_starts(c, tags[kind].start))
            kind++;
        if (kind < CKN_LENGTH(tags)) {
            c = tags[kind].rewrite(&s, c);
            continue;
        }

        const size_t size = 1 + strcspn(c + 1, "<");
        ckn_text_append(&s.html, c, size);
        c += size;
    }
    ckn_text_add(&s.html, "</section>\n");
    return ckn_text_bytes(&s.html).data;
}
