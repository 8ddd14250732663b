/* The requests that are being answered. Each has a context, which is cancelled when its client
 * closes the connection, when its time is up, or when the server stops. */
#ifndef CKN_EXPLORER_JOBS_H
#define CKN_EXPLORER_JOBS_H

#include "report/report.h"

#include <pthread.h>

enum { CKN_MAX_JOBS = 8, CKN_JOB_SECONDS = 120, CKN_JOB_NAME_SIZE = 48 };
#define CKN_JOB_BYTES 1e9

typedef struct ckn_jobs ckn_jobs;

typedef struct {
    ckn_listener listener;
    ckn_jobs *jobs;
    ckn_ctx *ctx; /* NULL while the place is free */
    int socket;
    double seconds, deadline;
    bool overdue;
    char name[CKN_JOB_NAME_SIZE]; /* the client's, to ask for the progress by */
    char task[CKN_JOB_NAME_SIZE];
    double fraction;
} ckn_job;

struct ckn_jobs {
    pthread_mutex_t lock;
    bool closed;
    ckn_job places[CKN_MAX_JOBS];
};

/* `seconds` may lower the time limit. NULL when all places are taken, or the server is stopping. */
ckn_job *ckn_job_begin(ckn_jobs *jobs, int socket, const char *name, double seconds);
/* Copies the reason why the job's context has failed. */
void ckn_job_failure(ckn_job *job, char *message, size_t size);
/* Frees its context. */
void ckn_job_end(ckn_job *job);

/* A new object with the task and the fraction of the job of this name; empty without one. */
json_t *ckn_jobs_progress(ckn_jobs *jobs, const char *name);
/* Cancels the jobs that are overdue, and those whose clients have left. */
void ckn_jobs_review(ckn_jobs *jobs);
/* Cancels all, and lets no more begin. */
void ckn_jobs_close(ckn_jobs *jobs);

#endif
