#include "norm/solve.h"
#include "base/logarithm.h"

/* A residual proves something only when it is this many times its own error. */
enum { PROOF = 8 };
/* Gains further below a block's strongest are raised to this ratio, so that squares stay in range.
 */
static const double LOG_WEAKEST = -230;

typedef struct {
    const ckn_blocks *blocks;
    ckn_cmat target;
    double level;
    ckn_solution *out;
    int j, twins; /* the block, and 2 when its mirror image is another one */
    ckn_block block;
} solver;

/* One alias's part of the target, in the basis of its range. */
typedef struct {
    ckn_cmat y;
    double size, error;
    bool zeroed;
    double log_gain;
} share;

static void judge(const solver *s, ckn_miss_kind kind, int k, double residual, double error,
                  bool certain)
{
    /* Beyond this, a residual is too large to call rounding even when it may be. */
    const double dismissible = fmax(s->blocks->gram ? 1e-9 : 1e-11, s->level);
    const double energy = s->twins * residual * residual;
    ckn_miss *miss = &s->out->misses[kind];
    s->out->residual += energy;
    if (residual > PROOF * error && certain) {
        miss->energy += energy;
        if (energy > miss->worst * (1 + 1e-9))
            *miss = (ckn_miss){miss->energy, energy, ckn_distance(k, 0, s->blocks->tail->length)};
    } else if (residual > fmin(PROOF * error, dismissible)) {
        s->out->unsure = true;
    }
}

static double unreached_size(const solver *s, int k)
{
    const bool *reached = s->blocks->reached;
    double energy = 0;
    for (int o = 0; reached && o < s->target.rows; o++)
        if (!reached[o])
            energy += ckn_abs2(CKN_AT(s->target, o, k));
    return sqrt(energy);
}

/* The matrix's noise times the size of the solution (or dual solution) for these coefficients. */
static double model_error(const solver *s, const ckn_range *range, ckn_cmat y)
{
    double sum = 0;
    for (int i = 0; i < y.rows; i++)
        sum += ckn_abs2(y.data[i] / range->svd.values.data[i]);
    return s->blocks->noise * sqrt(sum);
}

/* How far the noise can turn the range. */
static double tilt(const solver *s, const ckn_range *range)
{
    return range->rank ? s->blocks->noise / range->svd.values.data[range->rank - 1] : 0;
}

static share project(ckn_ctx *ctx, const solver *s, const ckn_alias *alias)
{
    const ckn_range *range = &alias->range;
    const ckn_cmat b = ckn_cmat_new(ctx, alias->rows.count, 1);
    for (int i = 0; i < b.rows; i++)
        b.data[i] = CKN_AT(s->target, alias->rows.orbits[i], alias->k) * alias->gain.phase;
    const double size = ckn_cmat_norm(b);
    const double far = unreached_size(s, alias->k);
    s->out->energy_by_block[s->j] += s->twins * (size * size + far * far);
    if (far > s->level)
        judge(s, CKN_MISS_REACH, alias->k, far, s->level,
              s->blocks->reach_proven || range->certain);
    share part = {.log_gain = alias->gain.log_size};
    if (size <= s->level) {
        part.y = ckn_cmat_new(ctx, range->rank, 1);
        part.zeroed = true;
        *(size > 0 ? &s->out->zeroed : &s->out->vanished) += s->twins;
        return part;
    }
    if (isinf(alias->gain.log_size)) {
        judge(s, CKN_MISS_ZERO, alias->k, size, s->level, true);
        return part;
    }
    part.y = ckn_cmul(ctx, range->svd.left, b);
    const double rest = ckn_cmat_distance(b, ckn_cmul_hn(ctx, range->svd.left, part.y));
    if (range->rank < b.rows)
        judge(s, s->blocks->gram ? CKN_MISS_REACH : CKN_MISS_SHAPE, alias->k, rest,
              s->level + model_error(s, range, part.y), range->certain);
    part.size = ckn_cmat_norm(part.y);
    part.error = s->level + rest * tilt(s, range) + alias->gain.error * part.size;
    s->out->hidden |= !range->certain || alias->gain.error >= 1;
    if (part.size > s->level + rest * tilt(s, range) || rest < size / 2)
        return part;
    /* The target is orthogonal to the range, and its projection is only rounding. */
    return (share){
        .y = ckn_cmat_new(ctx, range->rank, 1), .zeroed = true, .log_gain = part.log_gain};
}

/* The joint range's basis, each alias's rows weighed by its gain over the strongest. */
static ckn_cmat weighted_basis(ckn_ctx *ctx, const solver *s)
{
    const ckn_block *block = &s->block;
    const ckn_cmat basis = ckn_cmat_adjoint(ctx, block->joint.svd.left);
    for (const ckn_alias *a = block->aliases; basis.data && a < block->aliases + block->count;
         a++) {
        const ckn_cmat rows = ckn_cmat_rows(basis, a->first, a->range.rank);
        const double ratio = fmax(a->gain.log_size - block->aliases->gain.log_size, LOG_WEAKEST);
        ckn_cmat_put(rows, 0, 0, exp(ratio), rows);
    }
    return basis;
}

static double sigma(const solver *s, int i)
{
    return ckn_block_sigma(s->blocks, s->block.joint.svd.values.data[i]);
}

static void record_modes(ckn_ctx *ctx, const solver *s, ckn_cmat y)
{
    const ckn_block *block = &s->block;
    const double log_gain = block->aliases->gain.log_size;
    ckn_modes *modes = &s->out->modes;
    bool clear = block->joint.clear && ckn_block_is_certain(block);
    for (int i = 0; i < block->count; i++)
        clear &= block->aliases[i].range.clear && block->aliases[i].gain.error < 1e-3;
    if (!clear) {
        const double blur =
            fmax(ckn_block_sigma(s->blocks, 1e3 * s->blocks->noise),
                 block->joint.rank ? 1e3 * block->aliases->gain.error * sigma(s, 0) : 0);
        modes->log_hidden = fmax(modes->log_hidden, log_gain + log(blur));
    }
    if (!block->joint.svd.left.data) {
        const ckn_alias *live = block->aliases;
        while (y.rows > 0 && live->range.rank == 0)
            live++;
        for (int i = 0; i < y.rows; i++)
            ckn_modes_add(modes, live->gain.log_size + log(sigma(s, i)),
                          s->twins * ckn_abs2(y.data[i]));
        return;
    }
    const ckn_cmat matrix = weighted_basis(ctx, s);
    for (int i = 0; i < matrix.rows * matrix.cols; i++)
        matrix.data[i] *= sigma(s, i % matrix.cols);
    const ckn_csvd svd = ckn_csvd_of(ctx, matrix);
    const ckn_cmat c = ckn_cmul(ctx, svd.left, y);
    for (int i = 0; i < c.rows; i++) {
        const double floor = 1e-12 * svd.values.data[0];
        ckn_modes_add(modes, log_gain + log(svd.values.data[i]), s->twins * ckn_abs2(c.data[i]));
        if (svd.values.data[i] < floor)
            modes->log_hidden = fmax(modes->log_hidden, log_gain + log(floor));
    }
}

/* The adjoint of the map from t = y / gain to x. Where every t can be met, the gains do not enter.
 * Otherwise they weigh the misfits, and the shares' gains are set to the ratios used. */
static ckn_cmat solution_map(ckn_ctx *ctx, const solver *s, share *shares, bool *stable)
{
    const ckn_block *block = &s->block;
    const bool onto = block->joint.rank == block->rows;
    const double top = block->aliases->gain.log_size;
    ckn_cmat map = ckn_cmat_adjoint(ctx, onto ? block->joint.svd.left
                                              : ckn_cinverse(ctx, weighted_basis(ctx, s)));
    if (!block->joint.svd.left.data)
        map = ckn_cmat_from(ctx, ckn_mat_identity(ctx, block->rows));
    for (int i = 0; !onto && map.data && i < block->count; i++) {
        const ckn_alias *a = &block->aliases[i];
        const ckn_cmat rows = ckn_cmat_rows(map, a->first, a->range.rank);
        shares[i].log_gain = fmax(shares[i].log_gain, top + LOG_WEAKEST);
        ckn_cmat_put(rows, 0, 0, exp(shares[i].log_gain - top), rows);
        if (shares[i].size > 0 && shares[i].log_gain > a->gain.log_size)
            *stable &= ckn_cmat_norm(rows) < 1e-50;
    }
    *stable &= onto || ckn_cmat_norm(map) * tilt(s, &block->joint) < 0.5;
    for (int i = 0; map.data && i < map.rows * map.cols; i++)
        map.data[i] /= sigma(s, i % map.cols);
    return map;
}

/* Returns how far the misfit can move x: noise in the matrix lets it pull on the weakest direction.
 */
static double judge_aliasing(ckn_ctx *ctx, const solver *s, const share *shares, ckn_cmat map,
                             ckn_cmat y, ckn_cmat x, double noise, bool stable)
{
    const ckn_block *block = &s->block;
    const ckn_cmat z = ckn_cmat_new(ctx, x.rows, 1);
    for (int i = 0; i < z.rows; i++)
        z.data[i] = sigma(s, i) * x.data[i];
    const ckn_cmat fit = ckn_cmul(ctx, weighted_basis(ctx, s), z);
    const double rest = ckn_cmat_distance(y, fit);
    double error = noise;
    double pull = 0;
    double lever = 0;
    for (int i = 0; i < block->count; i++) {
        const ckn_alias *a = &block->aliases[i];
        const double fitted = ckn_cmat_norm(ckn_cmat_rows(fit, a->first, a->range.rank));
        if (a->range.rank == 0)
            continue;
        const double gain = exp(shares[i].log_gain - block->aliases->gain.log_size);
        error = hypot(error, fmax(shares[i].error, s->level) + a->gain.error * fitted);
        pull += gain * ckn_cmat_distance(ckn_cmat_rows(y, a->first, a->range.rank),
                                         ckn_cmat_rows(fit, a->first, a->range.rank));
        lever = hypot(lever, ckn_cmat_norm(ckn_cmat_rows(map, a->first, a->range.rank)) / gain);
    }
    judge(s, CKN_MISS_ALIASING, s->j, rest, error, stable && ckn_block_is_certain(block));
    if (ckn_cmat_norm(fit) <= error && rest > PROOF * error) /* orthogonal, as in project */
        ckn_cmat_put(x, 0, 0, 0, x);
    const double turn =
        s->blocks->gram && x.rows > 0 ? tilt(s, &block->joint) * sigma(s, 0) : s->blocks->noise;
    return rest > error ? lever * (lever * pull * turn) : 0;
}

static void store(ckn_cmat spectrum, int row, int column, double complex value)
{
    if (!spectrum.data)
        return;
    CKN_AT(spectrum, row, ckn_wrap(-column, spectrum.cols)) = conj(value);
    CKN_AT(spectrum, row, column) = value;
}

static void store_primal(ckn_ctx *ctx, const solver *s, ckn_cmat x, double log_scale)
{
    const ckn_cmat columns = ckn_cmul_hn(ctx, s->block.joint.svd.right, x);
    for (int c = 0; c < columns.rows; c++) {
        const double log_cost = log(s->twins * ckn_abs2(columns.data[c])) + 2 * log_scale;
        s->out->log_by_column[c] = ckn_log_add(s->out->log_by_column[c], log_cost);
        store(s->out->solution, c, s->j, columns.data[c] * exp(log_scale));
    }
}

static void store_dual(ckn_ctx *ctx, const solver *s, const ckn_alias *alias, ckn_cmat dual,
                       double log_gain, double log_scale)
{
    const ckn_cmat alpha = ckn_cmul_hn(ctx, alias->range.svd.left, dual);
    for (int i = 0; i < alpha.rows; i++) {
        store(s->out->ungained, alias->rows.orbits[i], alias->k, alpha.data[i] * exp(log_scale));
        store(s->out->solution, alias->rows.orbits[i], alias->k,
              alpha.data[i] * conj(alias->gain.phase) * exp(log_scale - log_gain));
    }
}

static void add_log(double *sum, const solver *s, double log_term)
{
    *sum = ckn_log_add(*sum, log(s->twins) + log_term);
}

/* x and everything that derives from it are in units of exp(log_scale). */
static void bound_error(ckn_ctx *ctx, const solver *s, const share *shares, ckn_cmat map,
                        ckn_cmat x, double noise, double drift, double log_scale)
{
    const ckn_cmat dual = ckn_cmul(ctx, map, x);
    double first_order = 2 * ckn_cmat_norm(x) * drift;
    double change = drift;
    for (int i = 0; dual.data && i < s->block.count; i++) {
        const ckn_alias *a = &s->block.aliases[i];
        if (a->range.rank == 0)
            continue;
        const ckn_cmat own = ckn_cmat_rows(dual, a->first, a->range.rank);
        const double lever = ckn_cmat_norm(ckn_cmat_rows(map, a->first, a->range.rank));
        const double error = noise + exp(log(shares[i].error) - shares[i].log_gain - log_scale);
        first_order += 2 * ckn_cmat_norm(own) * error;
        change += lever * error;
        if (shares[i].zeroed)
            add_log(&s->out->log_zeroed, s, 2 * (log(lever * s->level) - shares[i].log_gain));
        if (s->blocks->gram && ckn_cmat_norm(x) > 0)
            store_dual(ctx, s, a, own, shares[i].log_gain, log_scale);
    }
    add_log(&s->out->log_error, s, log(first_order + change * change) + 2 * log_scale);
}

static void solve_block(ckn_ctx *ctx, const solver *s)
{
    const ckn_block *block = &s->block;
    share *shares = CKN_NEW(ctx, share, block->count);
    const ckn_cmat y = ckn_cmat_new(ctx, block->rows, 1);
    const ckn_cmat t = ckn_cmat_new(ctx, block->rows, 1);
    double log_scale = CKN_LOG_ZERO;
    bool stable = true;
    for (int i = 0; ckn_ok(ctx) && i < block->count; i++) {
        shares[i] = project(ctx, s, &block->aliases[i]);
        ckn_cmat_put(y, block->aliases[i].first, 0, 1, shares[i].y);
        if (shares[i].size > 0)
            log_scale = fmax(log_scale, log(shares[i].size) - shares[i].log_gain);
    }
    if (!ckn_ok(ctx))
        return;
    const bool empty = isinf(log_scale);
    const bool onto = block->joint.rank == block->rows;
    if (s->out->modes.values.data && s->out->energy_by_block[s->j] > s->level * s->level)
        record_modes(ctx, s, y);
    if (block->rows == 0)
        return;
    if (empty || !onto)
        log_scale = -block->aliases->gain.log_size;
    const ckn_cmat map = solution_map(ctx, s, shares, &stable);
    for (int i = 0; i < block->count; i++)
        if (shares[i].size > 0)
            ckn_cmat_put(t, block->aliases[i].first, 0, exp(-shares[i].log_gain - log_scale),
                         shares[i].y);
    const ckn_cmat x = ckn_cmul_hn(ctx, map, t);
    double noise = 0;
    for (int i = 0; i < x.rows; i++)
        noise =
            hypot(noise, s->blocks->noise * cabs(x.data[i]) / (s->blocks->gram ? sigma(s, i) : 1));
    const double drift =
        onto || empty ? 0 : judge_aliasing(ctx, s, shares, map, y, x, noise, stable);
    bound_error(ctx, s, shares, map, x, noise, drift, log_scale);
    if (empty)
        return;
    s->out->hidden |= !stable || !ckn_block_is_certain(block);
    add_log(&s->out->log_by_block[s->j], s, 2 * (log(ckn_cmat_norm(x)) + log_scale));
    s->out->log_norm = ckn_log_add(s->out->log_norm, s->out->log_by_block[s->j]);
    if (!s->blocks->gram)
        store_primal(ctx, s, x, log_scale);
}

static double *log_zeros(ckn_ctx *ctx, int count)
{
    double *values = CKN_NEW(ctx, double, count);
    for (int i = 0; values && i < count; i++)
        values[i] = CKN_LOG_ZERO;
    return values;
}

static ckn_solution empty_solution(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_norm_request request)
{
    const int m = blocks->tail->length;
    const int outputs = m / blocks->tail->stride;
    const int rows = blocks->gram ? blocks->orbits->count : blocks->columns;
    const int count = outputs / 2 + 1;
    ckn_solution out = {.log_norm = CKN_LOG_ZERO,
                        .log_error = CKN_LOG_ZERO,
                        .log_zeroed = CKN_LOG_ZERO,
                        .log_by_block = log_zeros(ctx, count),
                        .energy_by_block = CKN_NEW(ctx, double, count),
                        .log_by_column = log_zeros(ctx, blocks->columns)};
    if (request.decomposition)
        out.solution = ckn_cmat_new(ctx, rows, blocks->gram ? m : outputs);
    if (blocks->gram)
        out.ungained = ckn_cmat_new(ctx, rows, m);
    if (request.curve)
        out.modes = ckn_modes_new(ctx, (double)ckn_min(rows, blocks->orbits->count) * m);
    return out;
}

ckn_solution ckn_solve(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_cmat target, double level,
                       ckn_norm_request request)
{
    if (!ckn_ok(ctx))
        return (ckn_solution){0};
    ckn_solution out = empty_solution(ctx, blocks, request);
    const int outputs = blocks->tail->length / blocks->tail->stride;
    const ckn_blocks *tamed = NULL;
    for (int j = 0; j <= outputs / 2 && ckn_ok(ctx); j++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        solver s = {blocks,
                    target,
                    level,
                    &out,
                    j,
                    2 * j % outputs ? 2 : 1,
                    ckn_block_factorise(ctx, blocks, j)};
        const bool certain = ckn_block_is_certain(&s.block);
        /* The tamed problem is made when it is first needed, and outlives this block's scope. */
        const bool lasting = !certain && !tamed;
        if (lasting)
            tamed = blocks->tamed(ctx, blocks);
        if (!certain) {
            const ckn_block other = tamed == blocks ? s.block : ckn_block_factorise(ctx, tamed, j);
            ckn_block_confirm(&s.block, &other);
        }
        solve_block(ctx, &s);
        if (!lasting)
            ckn_scope_end(ctx, scope);
        ckn_progress(ctx, "blocks", (2.0 * j + 2) / (outputs + 2 - outputs % 2));
    }
    return out;
}
