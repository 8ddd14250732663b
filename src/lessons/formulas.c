#include "lessons/formulas.h"
#include "lessons/html.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    const char *opening, *closing;
    bool display;
    bool part_of_tex; /* as \begin and \end are */
} delimiters;

/* The closing is NULL where the text does not start like a formula. */
static delimiters delimiters_at(ckn_ctx *ctx, const char *text)
{
    static const delimiters kinds[] = {{"$$", "$$", true, false},
                                       {"$", "$", false, false},
                                       {"\\[", "\\]", true, false},
                                       {"\\(", "\\)", false, false}};
    for (int i = 0; i < CKN_LENGTH(kinds); i++)
        if (ckn_starts(text, kinds[i].opening))
            return kinds[i];
    if (!ckn_starts(text, "\\begin{"))
        return (delimiters){0};

    const char *name = text + strlen("\\begin");
    const int size = (int)strcspn(name, "}\n");
    return (delimiters){ckn_format(ctx, "\\begin%.*s}", size, name),
                        ckn_format(ctx, "\\end%.*s}", size, name), true, true};
}

/* Where the formula's closing stands in the same paragraph, or NULL. One outside all braces comes
 * first, so that \text{ for $x$ } stays whole. */
static const char *closing_of(const char *tex, const char *closing)
{
    const char *within_braces = NULL;
    int braces = 0;
    for (const char *c = tex; *c && !(*c == '\n' && c[1 + strspn(c + 1, " \t>")] == '\n'); c++) {
        if (ckn_starts(c, closing) && braces <= 0)
            return c;
        if (ckn_starts(c, closing) && !within_braces)
            within_braces = c;
        braces += (*c == '{') - (*c == '}');
        c += *c == '\\' && c[1];
    }
    return within_braces;
}

/* As in "12$ or" and in "$5 and $12", where the next dollar sign does not look like an end. */
static bool is_price(const char *dollar, bool after_digit, const char *next)
{
    if (!isdigit((unsigned char)dollar[1]))
        return after_digit && strchr(" \n.,;:)", dollar[1]);
    return !next || isdigit((unsigned char)next[1]) ||
           (strchr(" \n(`*", next[-1]) && !strchr(" \n.,;:)", next[1]));
}

/* As in x\[u\] and \[1, 2\], which is how Markdown writes brackets that make no link. */
static bool is_plain_bracket(const char *inside, const char *end)
{
    if (!isalnum((unsigned char)*inside))
        return false;
    return !end || inside + strcspn(inside, "\\^_={+*/<>|") == end;
}

/* The number of > before the text of the line that this byte is in. */
static int quote_depth(const char *source, const char *at)
{
    while (at > source && at[-1] != '\n')
        at--;
    int depth = 0;
    for (; *at == ' ' || *at == '>'; at++)
        depth += *at == '>';
    return depth;
}

/* A formula in a quote has the quote's marks on each of its lines. */
static const char *without_quote_marks(ckn_ctx *ctx, const char *start, const char *end, int depth)
{
    ckn_text tex = ckn_text_new(ctx);
    for (const char *c = start; c < end;) {
        const bool line_ends = *c == '\n';
        ckn_text_append(&tex, c++, 1);
        for (int mark = 0; line_ends && mark < depth && c[strspn(c, " ")] == '>'; mark++)
            c += strspn(c, " ") + 1;
    }
    return ckn_text_bytes(&tex).data;
}

/* Returns how many bytes the formula at this byte has with its delimiters, or 0 for none. */
static size_t read_formula(ckn_ctx *ctx, const char *source, const char *at,
                           ckn_tex_formula *formula)
{
    const delimiters kind = delimiters_at(ctx, at);
    if (!kind.closing || !ckn_ok(ctx))
        return 0;

    const char *inside = kind.part_of_tex ? at : at + strlen(kind.opening);
    const char *end = closing_of(inside, kind.closing);
    const bool dollar = strcmp(kind.opening, "$") == 0;
    if ((dollar && is_price(at, at > source && isdigit((unsigned char)at[-1]), end)) ||
        (ckn_starts(at, "\\[") && is_plain_bracket(inside, end)))
        return 0;
    if (!end) {
        ckn_fail_at(
            ctx, formula->place,
            "this %.40s is not closed; end the formula with %.40s before the next empty line%s",
            kind.opening, kind.closing, dollar ? ", or write \\$ for a dollar sign" : "");
        return 0;
    }

    const char *after = end + strlen(kind.closing);
    formula->display = kind.display;
    formula->tex =
        without_quote_marks(ctx, inside, kind.part_of_tex ? after : end, quote_depth(source, at));
    return (size_t)(after - at);
}

ckn_formulas ckn_formulas_cut(ckn_ctx *ctx, const char *path, ckn_bytes source, const bool *prose)
{
    double most = 1;
    for (size_t i = 0; i < source.size; i++)
        most += source.data[i] == '$' || source.data[i] == '\\';
    ckn_formulas formulas = {.items = CKN_NEW(ctx, ckn_tex_formula, most)};
    ckn_text text = ckn_text_new(ctx);

    ckn_place place = {path, 1};
    for (size_t i = 0; i < source.size && formulas.items && ckn_ok(ctx);) {
        const char *at = source.data + i;
        const bool escape = *at == '\\' && ispunct((unsigned char)at[1]);
        ckn_tex_formula formula = {.place = place};
        const size_t size = prose[i + escape] ? read_formula(ctx, source.data, at, &formula) : 0;
        if (size == 0) {
            ckn_text_append(&text, at, 1U + escape);
            place.line += *at == '\n';
            i += 1U + escape;
            continue;
        }

        ckn_text_add(&text, "%s", CKN_STAND_IN);
        for (const size_t end = i + size; i < end; i++)
            if (source.data[i] == '\n') {
                ckn_text_add(&text, "%s", CKN_CUT_LINE_END);
                place.line++;
            }
        ckn_text_add(&text, "%d%s", formulas.count, CKN_STAND_IN);
        formulas.items[formulas.count++] = formula;
    }
    formulas.text = ckn_text_bytes(&text);
    return formulas;
}

static void add_element(ckn_text *html, const ckn_tex_formula *formula)
{
    ckn_ctx *ctx = html->ctx;
    const char *name = formula->place.file + strlen(ckn_folder_of(ctx, formula->place));
    ckn_text_add(html, "<x-equation data-place=\"%s, line %d\"%s>%s</x-equation>",
                 ckn_html(ctx, name), formula->place.line,
                 formula->display ? " type=\"display\"" : "", ckn_html(ctx, formula->tex));
}

const char *ckn_formulas_restore(ckn_ctx *ctx, const ckn_formulas *formulas, const char *html)
{
    ckn_text whole = ckn_text_new(ctx);
    bool in_tag = false; /* a picture's description is an attribute, which holds only text */
    for (const char *c = html; *c && ckn_ok(ctx); c++) {
        in_tag = *c == '<' || (in_tag && *c != '>');
        if (!ckn_starts(c, CKN_STAND_IN)) {
            ckn_text_append(&whole, c, 1);
            continue;
        }

        char *end = NULL;
        const ckn_tex_formula *formula =
            &formulas->items[strtol(c + 1 + strspn(c + 1, CKN_CUT_LINE_END), &end, 10)];
        if (in_tag)
            ckn_text_add(&whole, "%s", ckn_html(ctx, formula->tex));
        else
            add_element(&whole, formula);
        c = end;
    }
    return ckn_text_bytes(&whole).data;
}
