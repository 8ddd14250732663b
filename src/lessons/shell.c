/* Between a command's line and its words. No shell runs. */
#include "lessons/code_block.h"
#include "lessons/html.h"

#include <ctype.h>

static const char BLANKS[] = " \t";

/* Returns what follows the word. */
static const char *take_word(ckn_text *word, ckn_place place, const char *c)
{
    char quote = 0;
    for (; *c && (quote || !strchr(BLANKS, *c)); c++) {
        const bool escape =
            *c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\", c[1])));
        if (escape)
            ckn_text_append(word, ++c, 1);
        else if (*c == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *c))
            quote = *c;
        else
            ckn_text_append(word, c, 1);
    }

    if (quote)
        ckn_fail_at(word->ctx, place, "a %c is not closed; add another", quote);
    return c;
}

ckn_words ckn_shell_words(ckn_ctx *ctx, ckn_place place, const char *line)
{
    const char **words = CKN_NEW(ctx, const char *, (double)strlen(line) / 2 + 1);
    int count = 0;
    for (line += strspn(line, BLANKS); words && *line && *line != '#';
         line += strspn(line, BLANKS)) {
        ckn_text word = ckn_text_new(ctx);
        line = take_word(&word, place, line);
        words[count++] = ckn_text_bytes(&word).data;
    }
    return (ckn_words){ckn_ok(ctx) ? count : 0, words};
}

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("-_+=:,./", *c))
            return true;
    return !*word;
}

const char *ckn_shell_line(ckn_ctx *ctx, ckn_words words)
{
    ckn_text line = ckn_text_new(ctx);
    for (int i = 0; i < words.count; i++)
        ckn_text_add(&line, needs_quotes(words.items[i]) ? "%s'%s'" : "%s%s", i > 0 ? " " : "",
                     ckn_replaced(ctx, words.items[i], "'", "'\\''"));
    return ckn_text_bytes(&line).data;
}
