/* The questions' processes, as the server sees them. Each lives until its socket is closed: when
 * its client hangs up or its time is up. One that has answered stays, so that its result can be
 * saved, until its page asks anew or is closed, or its place is needed. */
#ifndef CKN_EXPLORER_JOBS_H
#define CKN_EXPLORER_JOBS_H

#include "explorer/explorer.h"
#include "explorer/messages.h"

#include <pthread.h>

enum { CKN_MAX_JOBS = 8, CKN_JOB_SECONDS = 120 };

typedef struct {
    enum { CKN_JOB_FREE, CKN_JOB_ANSWERED, CKN_JOB_BUSY } state;
    int socket;
    long number; /* later ones have higher */
    char page[CKN_LABEL_SIZE];
    ckn_message progress;
} ckn_job;

typedef struct {
    pthread_mutex_t lock;
    char *const *arguments;
    int spare; /* a process that is started ahead, as that takes longer than most questions */
    long begun;
    ckn_job places[CKN_MAX_JOBS];
} ckn_jobs;

void ckn_jobs_open(ckn_jobs *jobs, char *const *arguments);
/* Ends every process. None may be busy. */
void ckn_jobs_close(ckn_jobs *jobs);

/* `again` takes the process that last answered this page, if it is still there. NULL when all
 * places are busy. */
ckn_job *ckn_job_begin(ckn_jobs *jobs, const char *page, bool again);
/* Returns the reply's body, which the caller frees. NULL when the client has hung up, the process
 * has died, or the time is up, which leaves `seconds` at 0 or less. */
char *ckn_job_ask(ckn_jobs *jobs, ckn_job *job, int client, ckn_bytes request, double *seconds,
                  ckn_message *reply);

/* Ends the processes that have answered this page. */
void ckn_jobs_forget(ckn_jobs *jobs, const char *page);
/* A new object with the task and the fraction of the page's busy job; empty without one. */
json_t *ckn_jobs_progress(ckn_jobs *jobs, const char *page);

#endif
