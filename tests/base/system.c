/* Limits, forks and overall progress. */
#include "support.h"

#include "base/overall_progress.h"
#include "base/system.h"
#include "io/file.h"

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_file(const char *root, const char *folder, const char *name, const char *text)
{
    ckn_folder_make(ctx, ckn_format(ctx, "%s/%s", root, folder));
    ckn_file_write(ctx, ckn_format(ctx, "%s/%s/%s", root, folder, name),
                   (ckn_bytes){text, strlen(text)});
}

TEST(system, a_job_is_bound_by_the_groups_above_it)
{
    const char *root = scratch("root");
    cr_assert(isinf(ckn_group_memory(root)));

    write_file(root, "proc/self", "cgroup", "0::/slurm/job_7/step_0\n");
    write_file(root, "sys/fs/cgroup/slurm/job_7/step_0", "memory.max", "max\n");
    write_file(root, "sys/fs/cgroup/slurm/job_7", "memory.max", "4000\n");
    write_file(root, "sys/fs/cgroup/slurm/job_8", "memory.max", "1000\n");
    write_file(root, "sys/fs/cgroup/slurm", "memory.max", "9000\n");
    cr_assert(ckn_group_memory(root) == 4000);

    write_file(root, "proc/self", "cgroup", "5:cpuset:/other\n4:cpu,memory:/uid_1/job_7\n");
    write_file(root, "sys/fs/cgroup/memory/other", "memory.limit_in_bytes", "1000\n");
    write_file(root, "sys/fs/cgroup/memory/uid_1/job_7", "memory.limit_in_bytes", "3000\n");
    cr_assert(ckn_group_memory(root) == 3000);
}

TEST(system, a_child_computes_after_its_parent_has_used_threads)
{
    enum { PATIENCE = 120 }; /* seconds, to end a hang */
    const ckn_arch *arch = arch_of(16, "patch=3,kernel=exp,pool=box:3");
    const ckn_signals x = random_signals(200, 16, 1);
    omp_set_num_threads(2);
    ckn_ctx_set_threads(ctx, 2);
    const ckn_mat gram = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    const ckn_mat values = ckn_mat_eigenvalues(ctx, gram);

    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE);
        const ckn_mat again = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
        _exit(ckn_mat_gap(ckn_mat_eigenvalues(ctx, again), values) < 1e-13 ? 0 : 1);
    }

    int status = -1;
    cr_assert(waitpid(child, &status, 0) == child && status == 0, "status %d", status);
}

TEST(system, a_context_leaves_the_callers_threads_alone)
{
    enum { CALLERS = 3 };
    const ckn_mat a = ckn_mat_random(ctx, rng, 200, 200, 1);
    omp_set_num_threads(CALLERS);
    for (int threads = 0; threads <= 2; threads++) {
        ckn_ctx *other = ckn_ctx_new();
        ckn_ctx_set_threads(other, threads);
        cr_assert(omp_get_max_threads() == CALLERS);

        ckn_mat_eigenvalues(other, ckn_mul_nt(other, a, a));
        ckn_norm_solve(other, arch_of(8, "patch=3,kernel=exp"),
                       ckn_function_of_formula(other, ckn_alphabet_parse(other, "-1,1"), "u*x(u)"),
                       NULL);
        cr_assert(ckn_ok(other) && omp_get_max_threads() == CALLERS);

        ckn_ctx_free(other);
        cr_assert(omp_get_max_threads() == CALLERS);
    }
}

typedef struct {
    ckn_listener base;
    const char *task;
    int reports, ends, tasks;
    double last, largest_step;
} recorder;

static void record(ckn_listener *self, const char *task, double fraction)
{
    recorder *r = (recorder *)self;
    r->tasks += !r->task || strcmp(r->task, task) != 0;
    r->task = task;
    r->reports++;
    r->ends += fraction == 1;
    r->largest_step = fmax(r->largest_step, fabs(fraction - r->last));
    r->last = fraction;
}

TEST(system, steps_report_the_share_of_the_whole)
{
    recorder heard = {.base.progress = record};
    ckn_ctx_listen(ctx, &heard.base);
    ckn_steps outer;
    ckn_steps inner;
    ckn_steps_begin(ctx, &outer, "outer", 4);
    ckn_steps_next(&outer, 1);
    ckn_steps_next(&outer, 2);
    ckn_steps_begin(ctx, &inner, "inner", 2);
    ckn_steps_next(&inner, 1);
    ckn_steps_next(&inner, 1);

    ckn_progress(ctx, "work", 0.5);
    NEAR(heard.last, (1 + 2 * 0.75) / 4, 1e-15);
    ckn_steps_end(&inner);
    ckn_steps_end(&outer);
    cr_assert(heard.tasks == 1 && heard.ends == 1 && ckn_ctx_listener(ctx) == &heard.base);
    ckn_ctx_listen(ctx, NULL);
}

TEST(system, a_fit_is_one_task)
{
    const ckn_dataset data = ckn_dataset_motifs(ctx, rng, 60, 24);
    const ckn_fit_options ways[] = {{0}, {.invariance = 1}, {.nystrom = {8, 8}, .invariance = 1}};
    ckn_ctx_set_threads(ctx, 1); /* only the first thread reports, and it might get no work */
    for (int i = 0; i < CKN_LENGTH(ways); i++) {
        recorder heard = {.base.progress = record};
        ckn_ctx_listen(ctx, &heard.base);
        ckn_fit(ctx, ckn_arch_default_for(ctx, 24, CKN_GRAM_KERNEL), data, ways[i]);
        cr_assert(heard.tasks == 1 && heard.ends == 1 && heard.last == 1 && heard.reports > 4);
    }
    ckn_ctx_listen(ctx, NULL);
}

/* Under global pooling, a linear kernel is the product of the sums. */
TEST(system, one_long_entry_reports_as_it_goes)
{
    enum { N = 4096 };
    const ckn_signals x = random_signals(1, N, 1);
    const ckn_arch *arch = arch_of(N, "kernel=linear,pool=global");
    recorder heard = {.base.progress = record};
    ckn_ctx_set_threads(ctx, 1);
    ckn_ctx_listen(ctx, &heard.base);
    const ckn_mat gram = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    ckn_ctx_listen(ctx, NULL);
    cr_assert(heard.largest_step < 0.1, "%g", heard.largest_step);

    const ckn_mat pooled =
        ckn_op_apply(ctx, ckn_layer_pool(ctx, ckn_arch_layer(arch, 0)), ckn_signal(x, 0));
    NEAR(gram.data[0], ckn_mat_dot(pooled, pooled), 1e-10);
}
