#include "blocks/shapes.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

/* The most channels that are formed before they are merged, which takes a third of a second. */
static const double MOST_CANDIDATES = 4e6;

ckn_channel_list ckn_channels_new(ckn_ctx *ctx, int n, int modulus)
{
    ckn_channel_list list = {.modulus = modulus,
                             .items = CKN_NEW(ctx, ckn_channel, CKN_MAX_LISTED),
                             .index = ckn_index_map_new(ctx),
                             .shapes = CKN_NEW(ctx, ckn_shape, CKN_MAX_LISTED),
                             .forms = ckn_term_orbits_new(ctx, n, 1)};
    list.listed = ckn_ok(ctx);
    return list;
}

static int merged_shift(const ckn_channel_list *list, int shape, int shift)
{
    return shift % (int)n_gcd((ulong)list->shapes[shape].period, (ulong)list->modulus);
}

int ckn_channels_find(const ckn_channel_list *list, int shape, int shift)
{
    return ckn_index_find(&list->index, ckn_pair_key(shape, merged_shift(list, shape, shift)));
}

void ckn_channels_add(ckn_ctx *ctx, ckn_channel_list *list, ckn_channel channel)
{
    if (!list->listed)
        return;

    channel.shift = merged_shift(list, channel.shape, channel.shift);
    const int i = ckn_index_enter(ctx, &list->index, ckn_pair_key(channel.shape, channel.shift));
    list->listed = i >= 0 && i < CKN_MAX_LISTED;
    if (list->listed && i < list->count)
        list->items[i].copies += channel.copies;
    else if (list->listed)
        list->items[list->count++] = channel;
}

void ckn_channels_add_term(ckn_ctx *ctx, ckn_channel_list *list, ckn_term term, bool odd,
                           double copies)
{
    const ckn_term_place place = ckn_term_enter(ctx, &list->forms, term);
    list->listed &= ckn_ok(ctx) && place.orbit < CKN_MAX_LISTED;
    if (!list->listed)
        return;

    list->shapes[place.orbit] = (ckn_shape){list->forms.lengths[place.orbit], odd, term.count == 0};
    ckn_channels_add(ctx, list, (ckn_channel){place.orbit, place.steps, copies});
}

ckn_channel_list ckn_channels_of_sample(ckn_ctx *ctx, int n, int modulus)
{
    ckn_channel_list list = ckn_channels_new(ctx, n, modulus);
    ckn_term sample = {0};
    ckn_term_multiply(&sample, 0, 1);
    ckn_channels_add_term(ctx, &list, sample, true, 1);
    return list;
}

ckn_channel_list ckn_channels_of_patch(ckn_ctx *ctx, const ckn_channel_list *from, ckn_patch patch,
                                       int spacing, int modulus)
{
    if (!from->listed || (double)from->count * patch.size > MOST_CANDIDATES)
        return (ckn_channel_list){0};

    ckn_channel_list list = ckn_channels_new(ctx, from->forms.n, modulus);
    list.shapes = from->shapes;
    list.forms = from->forms;
    for (int p = 0; p < patch.size; p++)
        for (int i = 0; i < from->count && list.listed; i++) {
            ckn_channel moved = from->items[i];
            moved.shift = ckn_wrap(moved.shift + (long)spacing * patch.offsets[p], from->forms.n);
            ckn_channels_add(ctx, &list, moved);
        }
    return list;
}

void ckn_channel_multiply(ckn_term *product, const ckn_channel_list *list, int shape, int shift)
{
    if (!list->shapes[shape].constant)
        ckn_term_multiply(product, shift % list->shapes[shape].period, shape);
}

/* The factors that have been chosen so far, in the order of the list. */
typedef struct {
    ckn_term term;
    bool odd;
    int count, last, repeats; /* the last one's index, and how often it was chosen */
    double copies;            /* with the multinomial coefficient */
} choice;

typedef struct {
    ckn_ctx *ctx;
    const ckn_channel_list *from;
    ckn_channel_list *to;
    bool normalised; /* a power of the patch's norm makes each product a shape of its own */
} multiplier;

static void add_choice(const multiplier *m, const choice *c)
{
    ckn_channel_list *to = m->to;
    if (!m->normalised) {
        ckn_channels_add_term(m->ctx, to, c->term, c->odd, c->copies);
        return;
    }

    to->listed &= to->count < CKN_MAX_LISTED;
    if (to->listed)
        to->shapes[to->count] = (ckn_shape){.period = to->forms.n, .odd = c->odd};
    ckn_channels_add(m->ctx, to, (ckn_channel){to->count, 0, c->copies});
}

/* All the ways to complete the choice to this degree. */
static void add_products(const multiplier *m, const choice *c, int degree)
{
    if (c->count == degree)
        add_choice(m, c);

    for (int i = c->last; c->count < degree && i < m->from->count && m->to->listed; i++) {
        const ckn_channel factor = m->from->items[i];
        choice next = {.term = c->term,
                       .odd = c->odd != m->from->shapes[factor.shape].odd,
                       .count = c->count + 1,
                       .last = i,
                       .repeats = i == c->last ? c->repeats + 1 : 1};
        next.copies = c->copies * next.count / next.repeats * factor.copies;
        ckn_channel_multiply(&next.term, m->from, factor.shape, factor.shift);
        add_products(m, &next, degree);
    }
}

ckn_channel_list ckn_channels_of_kernel(ckn_ctx *ctx, const ckn_channel_list *from,
                                        const ckn_kernel *kernel, int modulus)
{
    if (ckn_kernel_is_linear(kernel))
        return *from;

    const int degree = kernel->degree;
    if (!from->listed || degree < 0 || degree > CKN_TERM_FACTORS ||
        gsl_sf_choose((unsigned)(from->count + degree - 1), (unsigned)degree) > MOST_CANDIDATES)
        return (ckn_channel_list){0};

    ckn_channel_list list = ckn_channels_new(ctx, from->forms.n, modulus);
    const multiplier m = {ctx, from, &list, kernel->kind != CKN_KERNEL_POWER};
    for (int j = 0; j <= degree && list.listed; j++)
        if (ckn_kappa_coefficient(kernel, j) > 0)
            add_products(&m, &(choice){.copies = 1}, j);
    return list;
}

ckn_rank_bound ckn_channels_rank_bound(ckn_ctx *ctx, const ckn_channel_list *list,
                                       const ckn_tail *tail, int sectors, const int *sector_of)
{
    ckn_translate *translates = list->listed ? CKN_NEW(ctx, ckn_translate, list->count) : NULL;
    if (!translates)
        return (ckn_rank_bound){0};

    const int spacing = list->forms.n / tail->length;
    for (int i = 0; i < list->count; i++) {
        const ckn_channel f = list->items[i];
        const int period = list->shapes[f.shape].period;
        const int residues = (int)n_gcd((ulong)period, (ulong)spacing);
        translates[i] = (ckn_translate){.family = (long)f.shape * spacing + f.shift % residues,
                                        .class = f.shift % (spacing * tail->stride),
                                        .length = period / residues,
                                        .sector = sector_of ? sector_of[f.shape]
                                                            : list->shapes[f.shape].odd % sectors};
    }
    return ckn_rank_bound_of(ctx, translates, list->count);
}
