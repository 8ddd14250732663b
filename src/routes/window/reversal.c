#include "routes/window/reversal.h"

#include <math.h>

/* Under the reflection u -> centre - u. False where that leaves the window. */
static bool reverse_words(const ckn_window *window, int centre, int *reversed)
{
    const ckn_level *top = ckn_window_top(window);
    const int letters = window->alphabet->count;
    int place_values[CKN_MAX_READS] = {0}; /* of each position's image, as a digit of a word */
    for (int i = 0; i < top->reads; i++) {
        const int image = ckn_wrap(centre - top->positions[i], window->orbits.n);
        for (int j = top->reads - 1, value = 1; j >= 0; j--, value *= letters)
            place_values[i] += top->positions[j] == image ? value : 0;
        if (place_values[i] == 0)
            return false;
    }

    for (int word = 0; word < top->words; word++) {
        reversed[word] = 0;
        for (int i = top->reads - 1, rest = word; i >= 0; i--, rest /= letters)
            reversed[word] += rest % letters * place_values[i];
    }
    return true;
}

static bool is_symmetric(ckn_mat terms, const int *reversed, double tolerance)
{
    double sum = 0;
    for (int a = 0; a < terms.rows && sqrt(sum) <= tolerance; a++)
        for (int b = 0; b < terms.cols; b++) {
            const double odd = (CKN_AT(terms, a, b) - CKN_AT(terms, reversed[a], reversed[b])) / 2;
            sum += odd * odd;
        }
    return sqrt(sum) <= tolerance;
}

static const ckn_mirror_image *orbit_images(ckn_ctx *ctx, const ckn_window *window,
                                            const int *reversed)
{
    ckn_mirror_image *images = CKN_NEW(ctx, ckn_mirror_image, window->layout.orbits);
    for (int o = 0; images && o < window->layout.orbits; o++) {
        const int word = ckn_group_item(window->members, o, 0);
        const int other = window->orbit_of[reversed[word]];
        const int steps = window->steps[word] + window->steps[reversed[word]];
        images[o] = (ckn_mirror_image){other, other < o ? images[other].steps : steps};
    }
    return images;
}

ckn_reversal ckn_reversal_of(ckn_ctx *ctx, const ckn_window *window, ckn_mat terms,
                             double tolerance)
{
    const ckn_level *top = ckn_window_top(window);
    int *reversed = CKN_NEW(ctx, int, top->words);
    for (int i = 0; reversed && i < top->reads; i++)
        if (reverse_words(window, top->positions[0] + top->positions[i], reversed) &&
            is_symmetric(terms, reversed, tolerance))
            return (ckn_reversal){reversed, orbit_images(ctx, window, reversed)};
    return (ckn_reversal){0};
}
