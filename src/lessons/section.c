#include "lessons/section.h"
#include "lessons/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { DEEPEST_FOLD = 64 };

static const char CONTENTS[] = "<p>[TOC]</p>";

typedef struct {
    ckn_ctx *ctx;
    ckn_lesson_host *host;
    ckn_outline *outline;
    ckn_text html;
    const ckn_element *elements;
    bool has_contents;
    int quotes;
    bool folded[DEEPEST_FOLD]; /* of the open quotes */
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

/* Without tags. A list of contents keeps those of formulas. */
static const char *bare_text(ckn_ctx *ctx, const char *start, const char *end, bool formulas)
{
    ckn_text text = ckn_text_new(ctx);
    for (const char *c = start; c < end;) {
        const size_t size = *c == '<' ? (size_t)(past(c, ">") - c) : 1;
        const bool formula = ckn_starts(c, "<x-equation") || ckn_starts(c, "</x-equation");
        if (*c != '<' || (formulas && formula))
            ckn_text_append(&text, c, size);
        c += size;
    }
    return ckn_text_bytes(&text).data;
}

/* As code forges make them, so that a link to a heading works there too. */
static const char *id_for(section *s, const char *heading)
{
    ckn_text slug = ckn_text_new(s->ctx);
    for (const char *c = heading; *c; c++)
        if (*c == '&')
            c = past(c, ";") - 1;
        else if (isalnum((unsigned char)*c) || (unsigned char)*c >= 0x80 || strchr("-_ ", *c))
            ckn_text_add(&slug, "%c", *c == ' ' ? '-' : tolower((unsigned char)*c));

    const char *stem = slug.size > 0 ? ckn_text_bytes(&slug).data : "section";
    const char *id = stem;
    for (int copy = 1;
         ckn_ok(s->ctx) && strstr(s->outline->ids.data, ckn_format(s->ctx, " %s ", id)); copy++)
        id = ckn_format(s->ctx, "%s-%d", stem, copy);
    ckn_text_add(&s->outline->ids, "%s ", id);
    return id;
}

/* Each of these is given its tag, and returns where md4c's HTML goes on. */
static const char *heading(section *s, const char *tag)
{
    if (!isdigit((unsigned char)tag[2])) { /* a rule */
        ckn_text_add(&s->html, "<h");
        return tag + strlen("<h");
    }

    const int level = tag[2] - '0';
    const char *start = past(tag, ">");
    const char *end = past(start, "</h") - strlen("</h");
    const char *text = bare_text(s->ctx, start, end, false);
    const char *id = id_for(s, text);
    if (!s->outline->title)
        s->outline->title = text;
    if (level <= CKN_LISTED_LEVELS && !(level == 1 && s->has_contents))
        ckn_text_add(&s->outline->lists[level - 1], "<li><a href=\"#%s\">%s</a></li>\n", id,
                     bare_text(s->ctx, start, end, true));
    ckn_text_add(&s->html, "<h%d id=\"%s\">", level, id);
    return start;
}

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

/* The rest of the line after the mark is the fold's label. */
static const char *quote(section *s, const char *tag)
{
    static const char FOLD[] = "<blockquote>\n<p>[!fold]";
    const bool folded = s->quotes < DEEPEST_FOLD && strncasecmp(tag, FOLD, strlen(FOLD)) == 0;
    if (s->quotes < DEEPEST_FOLD)
        s->folded[s->quotes] = folded;
    s->quotes++;
    if (!folded) {
        ckn_text_add(&s->html, "<blockquote>");
        return past(tag, ">");
    }

    const char *label = tag + strlen(FOLD) + strspn(tag + strlen(FOLD), " ");
    const char *end = label + strcspn(label, "\n");
    const char *text = bare_text(s->ctx, label, end, true);
    for (const char *c = label; c < end; c++)
        if (ckn_starts(c, "<a href") || ckn_starts(c, "<img"))
            take_element(s);
    ckn_text_add(&s->html, "<details class=\"fold\"><summary>%s</summary>%s",
                 *text ? text : "Answer", ckn_starts(end - strlen("</p>"), "</p>") ? "" : "<p>");
    return end;
}

static const char *quote_end(section *s, const char *tag)
{
    s->quotes--;
    const bool folded = s->quotes < DEEPEST_FOLD && s->folded[s->quotes];
    ckn_text_add(&s->html, "</%s>", folded ? "details" : "blockquote");
    return past(tag, ">");
}

static const char *contents(section *s, const char *tag)
{
    ckn_text_add(&s->html, CKN_CONTENTS_MARK);
    return tag + strlen(CONTENTS);
}

const char *ckn_section_html(ckn_ctx *ctx, ckn_lesson_host *host, ckn_outline *outline,
                             ckn_markdown markdown)
{
    static const struct {
        const char *start;
        const char *(*rewrite)(section *, const char *);
    } tags[] = {{"<h", heading},
                {"<pre><code class=\"language-cknlab\">", block},
                {"<a href=\"", link},
                {"<img src=\"", image},
                {"<blockquote>", quote},
                {CONTENTS, contents},
                {"</blockquote>", quote_end}};
    section s = {.ctx = ctx,
                 .host = host,
                 .outline = outline,
                 .html = ckn_text_new(ctx),
                 .elements = markdown.elements,
                 .has_contents = strstr(markdown.html, CONTENTS) != NULL};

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
