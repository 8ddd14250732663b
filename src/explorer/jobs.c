#include "explorer/jobs.h"

#include <malloc.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void keep_progress(ckn_listener *self, const char *task, double fraction)
{
    ckn_job *job = (ckn_job *)self;
    pthread_mutex_lock(&job->jobs->lock);
    snprintf(job->task, sizeof job->task, "%s", fraction < 1 ? task : "");
    job->fraction = fraction;
    pthread_mutex_unlock(&job->jobs->lock);
}

ckn_job *ckn_job_begin(ckn_jobs *jobs, int socket, const char *name, double seconds)
{
    ckn_ctx *ctx = ckn_ctx_new();
    if (!(seconds > 0 && seconds < CKN_JOB_SECONDS))
        seconds = CKN_JOB_SECONDS;

    pthread_mutex_lock(&jobs->lock);
    ckn_job *job = NULL;
    for (int i = 0; ctx && !jobs->closed && !job && i < CKN_MAX_JOBS; i++)
        job = jobs->places[i].ctx ? NULL : &jobs->places[i];
    if (job) {
        *job = (ckn_job){.listener = {.progress = keep_progress},
                         .jobs = jobs,
                         .ctx = ctx,
                         .socket = socket,
                         .seconds = seconds,
                         .deadline = now() + seconds};
        snprintf(job->name, sizeof job->name, "%s", name);
        ckn_ctx_listen(ctx, &job->listener);
        ckn_ctx_limit_memory(ctx, CKN_JOB_BYTES);
    }
    pthread_mutex_unlock(&jobs->lock);

    if (!job)
        ckn_ctx_free(ctx);
    return job;
}

void ckn_job_failure(ckn_job *job, char *message, size_t size)
{
    pthread_mutex_lock(&job->jobs->lock);
    const bool overdue = job->overdue;
    pthread_mutex_unlock(&job->jobs->lock);

    if (ckn_ctx_status(job->ctx) != CKN_ERR_CANCELLED)
        snprintf(message, size, "%s", ckn_ctx_message(job->ctx));
    else if (overdue)
        snprintf(message, size,
                 "this takes more than the explorer's limit of %g s; ask a smaller question, or "
                 "run its command in a shell",
                 job->seconds);
    else
        snprintf(message, size, "the question was cancelled; ask it again");
}

void ckn_job_end(ckn_job *job)
{
    ckn_jobs *jobs = job->jobs;
    pthread_mutex_lock(&jobs->lock);
    ckn_ctx *ctx = job->ctx;
    job->ctx = NULL;
    pthread_mutex_unlock(&jobs->lock);
    ckn_ctx_free(ctx);

#ifdef __GLIBC__
    /* Otherwise each thread's arena would keep the memory of the largest question that it saw. */
    malloc_trim(0);
#endif
}

json_t *ckn_jobs_progress(ckn_jobs *jobs, const char *name)
{
    json_t *progress = json_object();
    pthread_mutex_lock(&jobs->lock);
    for (const ckn_job *job = jobs->places; job < jobs->places + CKN_MAX_JOBS; job++)
        if (job->ctx && strcmp(job->name, name) == 0) {
            ckn_json_set(progress, "task", json_string(job->task));
            ckn_json_set(progress, "fraction", *job->task ? ckn_json_real(job->fraction) : NULL);
        }
    pthread_mutex_unlock(&jobs->lock);
    return progress;
}

static bool has_hung_up(int socket)
{
    struct pollfd watched = {.fd = socket, .events = POLLRDHUP};
    return poll(&watched, 1, 0) > 0;
}

void ckn_jobs_review(ckn_jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    for (ckn_job *job = jobs->places; job < jobs->places + CKN_MAX_JOBS; job++) {
        if (!job->ctx)
            continue;

        job->overdue = now() > job->deadline;
        if (jobs->closed || job->overdue || has_hung_up(job->socket))
            ckn_ctx_cancel(job->ctx);
    }
    pthread_mutex_unlock(&jobs->lock);
}

void ckn_jobs_close(ckn_jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    jobs->closed = true;
    pthread_mutex_unlock(&jobs->lock);
    ckn_jobs_review(jobs);
}
