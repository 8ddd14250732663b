/* One contract for every source of blocks: the Gram matrices are those of the factors, float64 lies
 * within its noise of the balls, and no rank exceeds its bound. */
#include "routes/enumeration/enumeration.h"
#include "routes/products/blocks.h"
#include "routes/weights/blocks.h"
#include "routes/window/blocks.h"
#include "support.h"

enum { BITS = 192 };

static ckn_budget unlimited = {HUGE_VAL};
static const ckn_precision PRECISION = {BITS, &unlimited};

typedef struct {
    const ckn_blocks *blocks;
    const ckn_ball_blocks *balls; /* with the same orbits; may be NULL */
} source;

static const char *const ALPHABETS[] = {"-1,1", "-1,1", "-1,0.5,2", "normal:3", "0,1"};

static const ckn_alphabet *draw_alphabet(void)
{
    return ckn_alphabet_parse(ctx, CKN_PICK(rng, ALPHABETS));
}

static source of_weights(const ckn_arch *arch)
{
    const ckn_weight_space *space = ckn_weight_space_of(ctx, arch, ckn_weights_order(ctx, arch));
    return (source){&ckn_weight_blocks_of(ctx, space)->blocks,
                    &ckn_ball_weight_blocks_of(ctx, space, false, PRECISION)->blocks};
}

static source of_window(const ckn_arch *arch)
{
    const ckn_window *window = ckn_window_of(ctx, arch, draw_alphabet(), CKN_GRAM_KERNEL);
    return (source){ckn_window_blocks(ctx, window), ckn_ball_window_blocks(ctx, window, PRECISION)};
}

static source of_enumeration(const ckn_arch *arch)
{
    const ckn_enumeration *all = ckn_enumeration_of(ctx, arch, draw_alphabet(), CKN_GRAM_KERNEL);
    return (source){ckn_enumeration_blocks(ctx, all), NULL};
}

static source of_products(const ckn_arch *arch)
{
    const ckn_alphabet *alphabet = draw_alphabet();
    return (source){
        ckn_product_blocks(ctx, ckn_products_of(ctx, arch, alphabet, CKN_SUMS_COMPLETE, PRECISION)),
        ckn_ball_product_blocks(ctx,
                                ckn_products_of(ctx, arch, alphabet, CKN_SUMS_BALLS, PRECISION))};
}

static ckn_cmat gram_of_factors(const ckn_blocks *blocks, int k, int other, int sector)
{
    if (!blocks->factor)
        return (ckn_cmat){0};
    return ckn_cmul_nh(ctx, blocks->factor(ctx, blocks, k, sector),
                       blocks->factor(ctx, blocks, other, sector));
}

static ckn_cmat gram_of(const ckn_blocks *blocks, int k, int other, int sector)
{
    return blocks->gram ? blocks->gram(ctx, blocks, k, other, sector)
                        : gram_of_factors(blocks, k, other, sector);
}

/* The noise, for a Gram matrix of this frequency. */
static double gram_noise(const ckn_blocks *blocks, int k, int sector)
{
    if (!blocks->gram)
        return blocks->noise *
               (2 * ckn_cmat_norm(blocks->factor(ctx, blocks, k, sector)) + blocks->noise);

    const ckn_rows rows = ckn_block_rows(ctx, &blocks->layout, k, sector);
    double size = 1;
    for (int i = 0; blocks->row_sizes && i < rows.count; i++)
        size = fmax(size, blocks->row_sizes[rows.orbits[i]]);
    return blocks->noise * size * size;
}

/* The balls' midpoints, on the rows and in the unit of float64. */
static ckn_cmat ball_gram(source s, int k, int other, int sector)
{
    const ckn_rows rows = ckn_block_rows(ctx, &s.blocks->layout, k, sector);
    const ckn_rows cols = ckn_block_rows(ctx, &s.blocks->layout, other, sector);
    const ckn_cmat gram = ckn_cmat_new(ctx, rows.count, cols.count);
    const bool entries = s.balls->entry != NULL;
    const ckn_ball_matrix left =
        entries ? (ckn_ball_matrix){0} : s.balls->factor(ctx, s.balls, k, sector);
    const ckn_ball_matrix right =
        entries ? (ckn_ball_matrix){0} : s.balls->factor(ctx, s.balls, other, sector);
    acb_ptr value = ckn_complex_balls(ctx, 2, BITS);
    for (int i = 0; i < rows.count; i++)
        for (int j = 0; j < cols.count; j++) {
            acb_zero(value);
            if (entries)
                s.balls->entry(value, s.balls, (ckn_row_id){k, rows.orbits[i]},
                               (ckn_row_id){other, cols.orbits[j]});
            for (int c = 0; c < left.cols; c++) {
                acb_conj(value + 1, right.entries + j * right.cols + c);
                acb_addmul(value, left.entries + i * left.cols + c, value + 1, BITS);
            }
            CKN_AT(gram, i, j) = ckn_complex_ball_value(value, s.blocks->log_unit);
        }
    return gram;
}

/* Returns the number of values that were compared. */
static int check_block(source s, int index, const char *name)
{
    const ckn_layout *layout = &s.blocks->layout;
    const ckn_block_id id = ckn_block_at(layout, index);
    const int aliased = (id.j + ckn_tail_outputs(layout->tail)) % layout->tail->length;
    const double noise =
        fmax(gram_noise(s.blocks, id.j, id.sector), gram_noise(s.blocks, aliased, id.sector));
    const ckn_cmat gram = gram_of(s.blocks, id.j, aliased, id.sector);
    if (s.blocks->factor)
        cr_assert(ckn_cmat_distance(gram, gram_of_factors(s.blocks, id.j, aliased, id.sector)) <=
                      8 * noise,
                  "%s: the factors do not give the Gram matrix", name);
    if (s.balls)
        cr_assert(ckn_cmat_distance(gram, ball_gram(s, id.j, aliased, id.sector)) <= noise,
                  "%s: float64 is further from the balls than its noise", name);

    const ckn_mat values = ckn_ceigen_of(ctx, gram_of(s.blocks, id.j, id.j, id.sector)).values;
    const int most = ckn_most_rank(layout, id.sector, &id.j, 1, values.cols);
    cr_assert(most == values.cols || values.data[most] <= 4 * noise,
              "%s: the rank is past its bound", name);
    if (s.balls) /* fails where a bound leaves a remainder */
        ckn_ball_block_factorise(ctx, s.balls, index, CKN_EVERY_ALIAS);
    cr_assert(ckn_ok(ctx), "%s: %s", name, ckn_ctx_message(ctx));
    return gram.rows * gram.cols;
}

static void check_source(source (*make)(const ckn_arch *), const char *upper_kernels)
{
    int compared = 0;
    for (int i = 0; i < cases(25); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_arch *arch = random_arch((ckn_family){.lengths = {3, 4},
                                                        .depths = {1, 3},
                                                        .kernels = {NULL, upper_kernels, "linear"},
                                                        .patches = {"1 2 0:2", "1 2", "1 2"}});
        const source s = make(arch);
        cr_assert(ckn_ok(ctx), "%s: %s", line_of(arch), ckn_ctx_message(ctx));
        for (int index = 0; index < ckn_block_count(&s.blocks->layout); index++)
            compared += check_block(s, index, line_of(arch));
        ckn_scope_end(ctx, scope);
    }
    cr_assert(compared > cases(100));
}

TEST(sources, weights_keep_the_contract)
{
    check_source(of_weights, "linear power:2 power:3");
}

TEST(sources, the_window_keeps_the_contract)
{
    check_source(of_window, NULL);
}

/* A later patch repeats some positions more often than others, which couples a stride's aliases. */
TEST(sources, the_window_keeps_it_under_uneven_copies)
{
    static const char *const lines[] = {"patch=2,kernel=exp patch=2,pool=taps:1:0.5,stride=3",
                                        "patch=2,kernel=exp,pool=taps:1:0.4 patch=0:1:3,stride=3",
                                        "patch=2,kernel=exp patch=0:1:2,stride=2"};
    for (int i = 0; i < CKN_LENGTH(lines); i++) {
        const source s = of_window(arch_of(6, lines[i]));
        for (int index = 0; index < ckn_block_count(&s.blocks->layout); index++)
            check_block(s, index, lines[i]);
    }
}

TEST(sources, the_enumeration_keeps_the_contract)
{
    check_source(of_enumeration, NULL);
}

TEST(sources, products_keep_the_contract)
{
    check_source(of_products, "linear power:2 power:2 power:3");
}

TEST(sources, a_bound_that_is_too_low_is_noticed)
{
    acb_ptr identity = ckn_complex_balls(ctx, 4, BITS);
    acb_one(identity);
    acb_one(identity + 3);
    cr_assert(ckn_hermitian_cholesky(ctx, identity, 2, 2, PRECISION).rank == 2);
    REFUSED(ckn_hermitian_cholesky(ctx, identity, 2, 1, PRECISION), "more rank than its structure");
}
