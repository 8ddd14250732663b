#include "routes/harmonics/quadrature.h"
#include "base/linalg.h"

#include <float.h>
#include <gsl/gsl_integration.h>

enum {
    MOST_DEGREE = 32,
    FEWEST_NODES = 8,
    MOST_NODES = 1152,
    NODE_STEP = 4, /* then no node lies on an axis or a diagonal, where formulas have their poles */
    MOST_PARTS = 128
};
/* The values of all parts on the finest grid. */
static const double MOST_VALUES = 2.2e6;
/* Two rules that agree to this share of a part's size have only their rounding left. */
static const double AGREED = 1e-13;
/* This share of a part's size is the rounding of the quadrature. */
static const double ROUNDING = 1e-14;
/* A coefficient's error is taken to be these multiples of its change and of the aliasing. */
enum { TIMES_THE_CHANGE = 2, TIMES_THE_ALIASING = 4 };

typedef struct {
    const ckn_patch_sum *sum;
    int axes;
    int samples[CKN_MAX_PATCH_VARIABLES]; /* of each axis, and then the others */
    int degree;                           /* the highest that is wanted */
    ckn_mat mixture;                      /* M with |M c| = |sum_p c_p w_p| */
} plan;

/* Nodes t, and the roots of weights that add up to 1. */
typedef struct {
    int dimension, count;
    double *nodes, *roots;
} rule;

static void release(void *workspace)
{
    gsl_integration_fixed_free(workspace);
}

/* For the first coordinate of a uniform point on the sphere of R^d. */
static rule rule_of(ckn_ctx *ctx, int d, int count)
{
    rule r = {d, d == 1 ? 2 : count, CKN_NEW(ctx, double, count), CKN_NEW(ctx, double, count)};
    if (!r.nodes || !r.roots)
        return (rule){0};
    if (d <= 2) {
        for (int i = 0; i < r.count; i++) {
            r.nodes[i] = d == 1 ? 2 * i - 1 : sin(M_PI * (i + 0.5 - count / 2.0) / count);
            r.roots[i] = sqrt(1.0 / r.count);
        }
        return r;
    }

    gsl_integration_fixed_workspace *gauss = gsl_integration_fixed_alloc(
        gsl_integration_fixed_gegenbauer, (size_t)count, -1, 1, (d - 3) / 2.0, 0);
    if (!ckn_adopt(ctx, gauss, release))
        return (rule){0};

    /* Exact symmetry makes the odd harmonics of an even function vanish. */
    double total = 0;
    for (int i = 0; i < count; i++)
        total += gauss->weights[i];
    for (int i = 0; i < count; i++) {
        const int mirror = count - 1 - i;
        r.nodes[i] = (gauss->x[i] - gauss->x[mirror]) / 2;
        r.roots[i] = sqrt((gauss->weights[i] + gauss->weights[mirror]) / (2 * total));
    }
    return r;
}

/* t p_(m-1) = coupling(m) p_m + coupling(m - 1) p_(m-2), for the orthonormal Gegenbauer
 * polynomials. */
static double coupling(double index, int m)
{
    if (m <= 1)
        return m == 0 ? 0 : sqrt(1 / (2 + 2 * index));
    return sqrt(m * (m + 2 * index - 1) / (4 * (m + index) * (m + index - 1)));
}

/* Orthonormal rows for the degrees from j on, with a column for each node. */
static ckn_mat basis_of(ckn_ctx *ctx, const rule *r, int j, int degree)
{
    const int d = r->dimension;
    const double index = j + d / 2.0 - 1;
    const ckn_mat basis = ckn_mat_new(ctx, (d == 1 ? 1 : degree) - j + 1, r->count);
    double mean = 1; /* of (1 - t^2)^j */
    for (int i = 0; i < j; i++)
        mean *= (d - 1.0 + 2 * i) / (d + 2 * i);

    for (int i = 0; i < basis.cols; i++)
        basis.data[i] = r->roots[i] * sqrt(pow((1 - r->nodes[i]) * (1 + r->nodes[i]), j) / mean);
    for (int m = 1; m < basis.rows; m++) {
        const double below = coupling(index, m - 1);
        const double own = coupling(index, m);
        for (int i = 0; i < basis.cols; i++) {
            const double before = m > 1 ? below * CKN_AT(basis, m - 2, i) : 0;
            CKN_AT(basis, m, i) = (r->nodes[i] * CKN_AT(basis, m - 1, i) - before) / own;
        }
    }
    return basis;
}

/* Some rows from the top quarter of the degrees that the rule can tell apart. What a function has
 * there is about what higher degrees fold into every coefficient. Unlike the change between two
 * rules, it does not vanish where a jump falls at a lucky place. */
static ckn_mat null_rules_of(ckn_ctx *ctx, const rule *r, int parity)
{
    enum { MOST_RULES = 12 };
    const int quarter = r->dimension == 1 ? 0 : r->count / 4;
    const ckn_mat rules = ckn_mat_new(ctx, ckn_min(MOST_RULES, quarter), r->count);
    if (rules.rows == 0)
        return rules;

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat basis = basis_of(ctx, r, parity, r->count - 1);
    const int spacing = (quarter / rules.rows - 1) | 1; /* odd, to meet even and odd functions */
    for (int i = 0; i < rules.rows && ckn_ok(ctx); i++)
        ckn_mat_put(ctx, rules, i, 0, ckn_mat_rows(basis, basis.rows - 1 - i * spacing, 1));
    ckn_scope_end(ctx, scope);
    return rules;
}

/* The points of the grid, the last axis fastest, and the roots of their weights. */
static ckn_mat points_of(ckn_ctx *ctx, const plan *p, const rule *rules, ckn_mat roots)
{
    const ckn_mat points = ckn_mat_new(ctx, roots.cols, p->sum->patch.size);
    for (int point = 0; point < points.rows; point++) {
        double radius = 1;
        int spacing = points.rows;
        roots.data[point] = 1;
        for (int axis = 0; axis < p->axes; axis++) {
            spacing /= rules[axis].count;
            const int node = point / spacing % rules[axis].count;
            const double t = rules[axis].nodes[node];
            CKN_AT(points, point, p->samples[axis]) = radius * t;
            radius *= sqrt((1 - t) * (1 + t));
            roots.data[point] *= rules[axis].roots[node];
        }
        if (p->axes < points.cols)
            CKN_AT(points, point, p->samples[p->axes]) = radius;
    }
    return points;
}

typedef struct {
    int degree;
    int sample; /* that a harmonic of degree 1 is a multiple of */
} label;

/* The parts, after some axes have been transformed. */
typedef struct {
    int count; /* of the harmonics on those axes */
    const label *labels;
    ckn_mat values;              /* [part][node of the other axes * count + harmonic] */
    double remainder;            /* the size of what f had in higher degrees */
    double aliasing[MOST_PARTS]; /* the root mean square of each part's null rules */
} transform;

/* Takes the basis's directions out of a line of values that lie `spacing` apart. Returns the
 * root mean square of the null rules on what is left. */
static double project(ckn_mat basis, ckn_mat null_rules, double *line, int spacing,
                      double *coefficients)
{
    double left[MOST_NODES];
    for (int i = 0; i < basis.cols; i++)
        left[i] = line[(long)i * spacing];
    for (int m = 0; m < basis.rows; m++) {
        coefficients[m] = ckn_dot(ckn_mat_row(basis, m), left, basis.cols);
        for (int i = 0; i < basis.cols; i++)
            left[i] -= coefficients[m] * CKN_AT(basis, m, i);
    }
    for (int i = 0; i < basis.cols; i++)
        line[(long)i * spacing] = left[i];

    double aliasing = 0;
    for (int m = 0; m < null_rules.rows; m++)
        aliasing = hypot(aliasing, ckn_dot(ckn_mat_row(null_rules, m), left, basis.cols));
    return aliasing / sqrt(ckn_max(1, null_rules.rows));
}

static transform along_axis(ckn_ctx *ctx, const plan *p, const rule *r, int sample, transform in)
{
    ckn_mat bases[MOST_DEGREE + 1] = {0};
    label *labels = CKN_NEW(ctx, label, (double)in.count * (p->degree + 1));
    const ckn_mat null_rules[] = {null_rules_of(ctx, r, 0), null_rules_of(ctx, r, 1)};
    transform out = in;
    out.count = 0;
    out.labels = labels;
    for (int h = 0; labels && h < in.count; h++) {
        const int j = in.labels[h].degree;
        bases[j] = bases[j].data ? bases[j] : basis_of(ctx, r, j, p->degree);
        for (int m = 0; m < bases[j].rows; m++)
            labels[out.count++] = (label){j + m, j == 0 ? sample : in.labels[h].sample};
    }
    if (!ckn_ok(ctx))
        return (transform){0};

    const int lines = in.values.cols / (r->count * in.count);
    out.values = ckn_mat_new(ctx, in.values.rows, lines * out.count);
    for (long line = 0; line < (long)out.values.rows * lines && ckn_proceed(ctx); line++) {
        double *coefficients = out.values.data + line * out.count;
        for (int h = 0; h < in.count; h++) {
            const ckn_mat basis = bases[in.labels[h].degree];
            double *aliasing = &out.aliasing[line / lines];
            *aliasing = hypot(*aliasing, project(basis, null_rules[in.labels[h].degree % 2],
                                                 in.values.data + line * r->count * in.count + h,
                                                 in.count, coefficients));
            coefficients += basis.rows;
        }
    }
    out.remainder = hypot(in.remainder, ckn_mat_norm(ckn_mul(ctx, p->mixture, in.values)));
    return out;
}

static double points_for(const plan *p, int nodes)
{
    const bool signs = p->axes == p->sum->patch.size; /* the last axis has only -1 and 1 */
    return (signs ? 2 : 1) * pow(nodes, p->axes - signs);
}

static transform transform_of(ckn_ctx *ctx, const plan *p, int nodes)
{
    static const label constant = {0, 0};
    const ckn_patch_sum *sum = p->sum;
    const ckn_scope work = ckn_scope_begin(ctx);
    rule rules[CKN_MAX_PATCH_VARIABLES];
    for (int axis = 0; axis < p->axes; axis++)
        rules[axis] = rule_of(ctx, sum->patch.size - axis, nodes);

    const ckn_mat roots = ckn_mat_new(ctx, 1, ckn_count(ctx, points_for(p, nodes)));
    transform t = {
        .count = 1, .labels = &constant, .values = ckn_mat_new(ctx, sum->count, roots.cols)};
    const ckn_scope grid = ckn_scope_begin(ctx);
    const ckn_mat points = points_of(ctx, p, rules, roots);
    for (int part = 0; part < sum->count && ckn_ok(ctx); part++) {
        const ckn_mat values = ckn_patch_part_values(ctx, sum, &sum->parts[part], points);
        for (int i = 0; ckn_ok(ctx) && i < values.cols; i++)
            CKN_AT(t.values, part, i) = roots.data[i] * values.data[i];
    }
    ckn_scope_end(ctx, grid);

    for (int axis = p->axes - 1; axis >= 0 && ckn_ok(ctx); axis--)
        t = along_axis(ctx, p, &rules[axis], p->samples[axis], t);

    const ckn_scope results = ckn_scope_begin(ctx);
    label *labels = CKN_NEW(ctx, label, t.count);
    for (int h = 0; labels && h < t.count; h++)
        labels[h] = t.labels[h];
    t.labels = labels;
    t.values = ckn_mat_copy(ctx, t.values);
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? t : (transform){0};
}

/* As few rows as give the columns the same inner products. */
static ckn_mat fewest_rows(ckn_ctx *ctx, ckn_mat a)
{
    if (a.rows <= 1)
        return a;

    const ckn_svd svd = ckn_svd_of(ctx, a);
    ckn_scale_rows(svd.right, svd.values.data);
    return ckn_mat_rows(svd.right, 0,
                        ckn_max(1, ckn_rank(svd.values, ckn_rounding_level(a.cols, a.cols))));
}

static ckn_expansion expansion_of(ckn_ctx *ctx, const plan *p, transform t)
{
    const int k = p->sum->patch.size;
    ckn_expansion e = {.degrees = p->degree + 1};
    for (int l = 0; l < e.degrees; l++) {
        int count = 0;
        for (int h = 0; h < t.count; h++)
            count += t.labels[h].degree == l;

        const ckn_mat c = ckn_mat_new(ctx, l == 1 ? k : count, t.values.rows);
        for (int h = 0, row = 0; c.data && h < t.count; h++) {
            for (int part = 0; t.labels[h].degree == l && part < c.cols; part++)
                CKN_AT(c, l == 1 ? t.labels[h].sample : row, part) =
                    (l == 1 ? sqrt(k) : 1) * CKN_AT(t.values, part, h);
            row += t.labels[h].degree == l;
        }
        e.coefficients[l] = l == 1 ? c : fewest_rows(ctx, c);
    }
    return e;
}

static plan plan_of(ckn_ctx *ctx, const ckn_patch_sum *sum)
{
    const ckn_mat weights = ckn_mat_new(ctx, sum->n, sum->count);
    unsigned depends = 0;
    for (int part = 0; part < weights.cols; part++) {
        const ckn_patch_part *b = &sum->parts[part];
        depends |= b->form.depends;
        for (int u = 0; u < b->repeats; u++)
            CKN_AT(weights, (b->first + u) % sum->n, part) = ckn_patch_part_weight(b, u);
    }

    plan p = {.sum = sum, .mixture = fewest_rows(ctx, weights)};
    for (int v = 0, last = sum->patch.size - 1; v < sum->patch.size; v++)
        p.samples[depends >> v & 1 ? p.axes++ : last--] = v;
    return p;
}

static double size_of(const transform *t, int part)
{
    return ckn_mat_norm(ckn_mat_rows(t->values, part, 1));
}

static bool agree(const transform *fine, const transform *change)
{
    bool agreed = true;
    for (int part = 0; part < fine->values.rows; part++)
        agreed &= size_of(change, part) + fine->aliasing[part] <= AGREED * size_of(fine, part);
    return agreed;
}

static ckn_quadrature with_errors(ckn_ctx *ctx, const plan *p, const transform *fine,
                                  ckn_mat change)
{
    ckn_quadrature q = {.expansion = expansion_of(ctx, p, *fine),
                        .errors = ckn_mat_new(ctx, p->degree + 1, p->sum->count),
                        .remainder = fine->remainder,
                        .rounding = ROUNDING * fine->remainder};
    for (int part = 0; part < q.errors.cols; part++) {
        const ckn_patch_part *b = &p->sum->parts[part];
        q.rounding += (ROUNDING * size_of(fine, part) + b->noise) * ckn_patch_part_weights_norm(b);
        for (int h = 0; h < fine->count; h++) {
            double *error = &CKN_AT(q.errors, fine->labels[h].degree, part);
            *error = hypot(*error, TIMES_THE_CHANGE * CKN_AT(change, part, h));
        }
        for (int l = 0; l < q.errors.rows; l++)
            CKN_AT(q.errors, l, part) += TIMES_THE_ALIASING * fine->aliasing[part] +
                                         DBL_EPSILON * size_of(fine, part) + b->noise;
    }
    return q;
}

/* Three quarters of the nodes, or just under. A rule must have that many more to check another. */
static int coarser(int nodes)
{
    return 3 * nodes / 4 / NODE_STEP * NODE_STEP;
}

ckn_quadrature ckn_quadrature_of(ckn_ctx *ctx, const ckn_patch_sum *sum)
{
    if (sum->count > MOST_PARTS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "f has %d parts, and at most %d are integrated one by one",
                 sum->count, MOST_PARTS);
    plan p = plan_of(ctx, sum);
    int most = MOST_NODES;
    while (most > 0 && points_for(&p, most) * sum->count > MOST_VALUES)
        most -= NODE_STEP;
    if (coarser(most) < FEWEST_NODES)
        ckn_fail(ctx, CKN_ERR_LIMIT, "f has %d parts, too many to integrate over %d samples",
                 sum->count, p.axes);

    int nodes = ckn_min(MOST_DEGREE + NODE_STEP, coarser(most));
    p.degree = sum->patch.size == 1 ? 1 : ckn_min(MOST_DEGREE, nodes - 1);
    transform fine = ckn_ok(ctx) ? transform_of(ctx, &p, nodes) : (transform){0};
    transform difference = {0};
    while (ckn_ok(ctx) && nodes <= coarser(most) &&
           !(difference.count > 0 && agree(&fine, &difference))) {
        ckn_progress(ctx, "harmonics", points_for(&p, nodes) / points_for(&p, most));
        nodes = ckn_min(2 * nodes, most);
        difference = fine;
        fine = transform_of(ctx, &p, nodes);
        ckn_mat_add(ctx, difference.values, -1, fine.values);
    }
    ckn_progress(ctx, "harmonics", 1);
    if (!fine.labels || !difference.labels || !ckn_ok(ctx))
        return (ckn_quadrature){0};
    return with_errors(ctx, &p, &fine, difference.values);
}
