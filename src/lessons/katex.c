/* KaTeX runs in the reader's browser, too late to tell the author of a mistake. The common ones
 * are found here. The page shows any other in the formula's place, with its file and line. */
#include "lessons/assets.h"
#include "lessons/formulas.h"
#include "lessons/html.h"

/* KaTeX's source has each of its commands in a string, and so has `defined`. */
static bool is_known(const ckn_text *defined, const char *name)
{
    const char *quoted = ckn_format(defined->ctx, "\"\\\\%s\"", name);
    return strstr(ckn_katex_js, quoted) || strstr(ckn_text_bytes(defined).data, quoted);
}

/* KaTeX's source lists the names of its environments, as in names:["align","align*"]. */
static void check_environment(ckn_ctx *ctx, ckn_place place, const char *braces)
{
    const char *name = braces + strspn(braces, " {");
    const char *quoted = ckn_format(ctx, "\"%.*s\"", (int)strcspn(name, "}"), name);
    const char *found = strstr(ckn_katex_js, quoted);
    while (found && ckn_ok(ctx) &&
           !(strchr("[,", found[-1]) && strchr(",]", found[strlen(quoted)])))
        found = strstr(found + 1, quoted);
    if (!found)
        ckn_fail_at(ctx, place, "KaTeX has no environment %.40s; use one such as align or gather",
                    quoted);
}

void ckn_check_formula(ckn_text *defined, ckn_place place, const char *tex)
{
    static const char *const definers[] = {"newcommand", "renewcommand", "providecommand", "def",
                                           "gdef",       "edef",         "xdef",           "let"};
    ckn_ctx *ctx = defined->ctx;
    const ckn_scope scope = ckn_scope_begin(ctx);
    int braces = 0;
    int fences = 0;
    int environments = 0;
    bool defining = false;
    ckn_place here = place;
    for (const char *c = tex; *c && braces >= 0; c++) {
        if (*c == '%')
            c += strcspn(c, "\n");
        if (!*c) {
            ckn_fail_at(ctx, here,
                        "a %% makes the end of the formula a comment; write \\%% for a per cent "
                        "sign, or end the line after the comment");
            break;
        }

        here.line += *c == '\n';
        braces += (*c == '{') - (*c == '}');
        if (*c != '\\' || !c[1])
            continue;

        const size_t size = strspn(c + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        const char *name = ckn_format(ctx, "%.*s", (int)size, c + 1);
        if (defining)
            ckn_text_add(defined, "\"\\\\%s\"", name);
        if (size > 0 && !is_known(defined, name))
            ckn_fail_at(ctx, here,
                        "KaTeX has no command \\%.40s; correct it, or define it with \\newcommand",
                        name);
        if (strcmp(name, "begin") == 0)
            check_environment(ctx, here, c + 1 + size);
        fences += (strcmp(name, "left") == 0) - (strcmp(name, "right") == 0);
        environments += (strcmp(name, "begin") == 0) - (strcmp(name, "end") == 0);
        defining = ckn_index_of((ckn_words){CKN_LENGTH(definers), definers}, name) >= 0;
        c += size > 0 ? size : 1;
    }

    if (braces != 0 || fences != 0 || environments != 0)
        ckn_fail_at(ctx, place, "the formula's %s do not pair up; add the one that is missing",
                    braces != 0   ? "{ and }"
                    : fences != 0 ? "\\left and \\right"
                                  : "\\begin and \\end");
    ckn_scope_end(ctx, scope);
}

/* Each font has a list of files after "src:", of which the first is enough. */
const char *ckn_katex_style(ckn_ctx *ctx)
{
    ckn_text style = ckn_text_new(ctx);
    const char *rest = ckn_katex_css;
    for (const char *list = strstr(rest, "src:"); list; list = strstr(rest, "src:")) {
        const size_t size = strcspn(list, ";}");
        ckn_text_append(&style, rest, (size_t)(list - rest));
        rest = list + size;

        for (const ckn_embedded_file *font = ckn_katex_fonts; font->name; font++)
            if (memmem(list, size, font->name, strlen(font->name))) {
                ckn_text_add(&style, "src:url(data:font/woff2;base64,");
                ckn_add_base64(&style, font->contents);
                ckn_text_add(&style, ")");
            }
    }
    ckn_text_add(&style, "%s", rest);
    return ckn_text_bytes(&style).data;
}
