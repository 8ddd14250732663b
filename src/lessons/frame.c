/* A block's command at one position of its sliders. */
#include "lessons/code_block.h"
#include "lessons/html.h"

enum { MOST_WORDS = 512 };

/* From one position of the slider to the next, in frames. */
static int stride_of(const ckn_code_block *block, int slider)
{
    int stride = 1;
    for (int later = slider + 1; later < block->slider_count; later++)
        stride *= block->sliders[later].values.count;
    return stride;
}

int ckn_slider_position(const ckn_code_block *block, int slider, int frame)
{
    return frame / stride_of(block, slider) % block->sliders[slider].values.count;
}

int ckn_frame_with(const ckn_code_block *block, int frame, int slider, int position)
{
    return frame +
           (position - ckn_slider_position(block, slider, frame)) * stride_of(block, slider);
}

/* So that {a}^2 is the square of -1, and 2*{f} twice 1+u. A lone sign stands as it is. */
static bool needs_brackets(const char *value)
{
    static const char SIGNS[] = "+-*/^<>=!?&|";
    return strpbrk(value, SIGNS) && value[strspn(value, SIGNS)];
}

const char *ckn_substitute(ckn_ctx *ctx, const char *text, const char *name, const char *value,
                           bool formula)
{
    const char *mark = ckn_format(ctx, "{%s}", name);
    const bool brackets = formula && strcmp(text, mark) != 0 && needs_brackets(value);
    return ckn_replaced(ctx, text, mark, brackets ? ckn_format(ctx, "(%s)", value) : value);
}

static const char *value_in(const ckn_code_block *block, int slider, int frame)
{
    return block->sliders[slider].values.items[ckn_slider_position(block, slider, frame)];
}

/* A whole word that becomes options, or nothing, stands for as many words as that has. */
static ckn_words words_for(ckn_ctx *ctx, const ckn_code_block *block, const char *word,
                           const char *const *text)
{
    const bool options = !**text || (**text == '-' && (*text)[1] == '-');
    return *word == '{' && options ? ckn_shell_words(ctx, block->place, *text)
                                   : (ckn_words){1, text};
}

ckn_words ckn_frame_command(ckn_ctx *ctx, const ckn_lesson_host *host, const ckn_code_block *block,
                            int frame)
{
    const char **words = CKN_NEW(ctx, const char *, MOST_WORDS);
    int count = 0;
    for (int i = 0; i < block->command.count && words && ckn_ok(ctx); i++) {
        const char *word = block->command.items[i];
        const bool formula = host->is_formula(count > 0 ? words[count - 1] : "", word);
        const char *text = word;
        for (int s = 0; s < block->slider_count; s++)
            text = ckn_substitute(ctx, text, block->sliders[s].name, value_in(block, s, frame),
                                  formula);

        const ckn_words more = words_for(ctx, block, word, &text);
        if (count + more.count > MOST_WORDS)
            ckn_fail_at(ctx, block->place, "the command has more than %d words; shorten it",
                        MOST_WORDS);
        for (int w = 0; w < more.count && ckn_ok(ctx); w++)
            words[count++] = more.items[w];
    }

    if (count == 0)
        ckn_fail_at(ctx, block->place, "the command is empty; write its name first");
    return (ckn_words){count, words};
}

const char *ckn_frame_settings(ckn_ctx *ctx, const ckn_code_block *block, int frame)
{
    ckn_text text = ckn_text_new(ctx);
    for (int i = 0; i < block->slider_count; i++)
        ckn_text_add(&text, "%s %s = %.40s", i > 0 ? " and" : ", with", block->sliders[i].name,
                     value_in(block, i, frame));
    return ckn_text_bytes(&text).data;
}
