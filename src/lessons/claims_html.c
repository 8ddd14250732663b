/* Checked claims, for a reader who has not seen the papers. */
#include "lessons/claims_html.h"
#include "lessons/html.h"

#include <ctype.h>

/* "" where the claim has none. */
static const char *text_of(const json_t *claim, const char *key)
{
    const char *text = json_string_value(json_object_get(claim, key));
    return text ? text : "";
}

/* The bytes of a letter, a digit, a Greek letter or a prime; 0 for anything else. */
static size_t symbol_size(const char *text)
{
    const unsigned char first = (unsigned char)*text;
    if (ckn_starts(text, "′"))
        return strlen("′");
    return first == 0xCE || first == 0xCF ? 2 : isalnum(first) != 0;
}

/* An index is in brackets, as in A_(k−1), or is a run of symbols, as in E_pq and K_poly:j. A later
 * capital starts the next factor, as in L_pA. */
static size_t index_size(const char *text)
{
    size_t size = 0;
    for (int depth = 0; *text == '(' && text[size]; size++) {
        depth += (text[size] == '(') - (text[size] == ')');
        if (depth == 0)
            return size + 1;
    }

    size = symbol_size(text);
    while (size > 0 && !isupper((unsigned char)text[size])) {
        const size_t colon = text[size] == ':';
        const size_t next = symbol_size(text + size + colon);
        if (next == 0)
            break;
        size += colon + next;
    }
    return size;
}

/* The id of a claim in the list that the text starts with, or NULL. */
static const char *claim_at(const json_t *claims, const char *text)
{
    for (size_t i = 0; i < json_array_size(claims); i++) {
        const char *id = text_of(json_array_get(claims, i), "id");
        if (ckn_starts(text, id) && !isalnum((unsigned char)text[strlen(id)]) &&
            text[strlen(id)] != '-')
            return id;
    }
    return NULL;
}

/* Lowers what follows _, raises what follows ^, and links the names of other claims. */
static void add_typeset(ckn_text *html, const json_t *claims, const char *text)
{
    ckn_ctx *ctx = html->ctx;
    for (const char *c = text; *c;) {
        const size_t size = *c == '_' || *c == '^' ? index_size(c + 1) : 0;
        const char *id = c > text && c[-1] == ' ' ? claim_at(claims, c) : NULL;
        if (size > 0) {
            const char *tag = *c == '_' ? "sub" : "sup";
            const int bracket = c[1] == '(';
            ckn_text_add(html, "<%s>", tag);
            add_typeset(html, claims,
                        ckn_format(ctx, "%.*s", (int)size - 2 * bracket, c + 1 + bracket));
            ckn_text_add(html, "</%s>", tag);
            c += 1 + size;
        } else if (id) {
            ckn_text_add(html, "<a href=\"#claim-%s\">%s</a>", id, id);
            c += strlen(id);
        } else if (strchr("&<>", *c)) {
            ckn_text_add(html, "&#%d;", *c++);
        } else {
            ckn_text_append(html, c++, 1);
        }
    }
}

static void add_part(ckn_text *html, const json_t *claims, const char *label, const char *text)
{
    if (!*text)
        return;
    ckn_text_add(html, "<dt>%s</dt><dd>", label);
    add_typeset(html, claims, text);
    ckn_text_add(html, "</dd>\n");
}

static const char *evidence(ckn_ctx *ctx, const json_t *claim)
{
    const json_t *residual = json_object_get(claim, "residual");
    const json_int_t trials = json_integer_value(json_object_get(claim, "trials"));
    if (trials == 0)
        return "";

    const char *checked = *text_of(claim, "repair")       ? "The repaired statement"
                          : *text_of(claim, "hypothesis") ? "Under that condition, the statement"
                                                          : "The statement";
    return ckn_format(
        ctx,
        "%s was checked on %d cases. Its largest relative error was %s, where %.0e is allowed. The "
        "same check %s a variant that is wrong on purpose.",
        checked, (int)trials,
        json_is_number(residual) ? ckn_format(ctx, "%.1e", json_number_value(residual))
                                 : "unbounded",
        json_number_value(json_object_get(claim, "tolerance")),
        json_is_true(json_object_get(claim, "control_rejected")) ? "rejected" : "did NOT reject");
}

static void add_claim(ckn_text *html, const json_t *claims, const json_t *claim)
{
    ckn_ctx *ctx = html->ctx;
    const char *id = text_of(claim, "id");
    const char *verdict = text_of(claim, "verdict");
    const bool repaired = *text_of(claim, "repair") != '\0';
    ckn_text_add(html,
                 "<details class=\"claim\" id=\"claim-%s\"%s><summary><span class=\"verdict %s\">%s"
                 "</span> <strong>%s</strong> <span class=\"where\">%s</span></summary>\n<dl>\n",
                 id, strcmp(verdict, "holds") != 0 ? " open" : "", verdict, verdict, id,
                 ckn_html(ctx, text_of(claim, "where")));

    const char *const parts[][2] = {
        {"Symbols", text_of(claim, "symbols")},
        {"The claim", text_of(claim, "statement")},
        {repaired ? "What is wrong" : "Without a condition", text_of(claim, "counterexample")},
        {"The repair", text_of(claim, "repair")},
        {"The condition", text_of(claim, "hypothesis")},
        {"Scope", text_of(claim, "scope")},
        {"Evidence", evidence(ctx, claim)},
        {"Why this verdict", text_of(claim, "reason")}};
    for (int i = 0; i < CKN_LENGTH(parts); i++)
        add_part(html, claims, parts[i][0], parts[i][1]);
    ckn_text_add(html, "</dl></details>\n");
}

const char *ckn_claims_html(ckn_ctx *ctx, const json_t *claims)
{
    ckn_text html = ckn_text_new(ctx);
    for (size_t i = 0; i < json_array_size(claims); i++)
        add_claim(&html, claims, json_array_get(claims, i));
    return ckn_text_bytes(&html).data;
}
