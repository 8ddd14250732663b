#include "explorer/jobs.h"

#include <fcntl.h>
#include <omp.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

pid_t ckn_spawn(const char *program, char *const *arguments, int input)
{
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigdefault(&attributes, &all);

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (input < 0 || stream == STDOUT_FILENO)
            posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);

    pid_t child = 0;
    const int error = posix_spawnp(&child, program, &streams, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    return error ? 0 : child;
}

/* Returns its socket, on which the first message fails if it did not start. A fork would not do:
 * OpenMP hangs in one. */
static int start_process(const ckn_jobs *jobs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;

    ckn_spawn("/proc/self/exe", jobs->arguments, ends[1]);
    close(ends[1]);
    return ends[0];
}

static void end(ckn_job *job)
{
    if (job->state != CKN_JOB_FREE)
        close(job->socket);
    *job = (ckn_job){0};
}

void ckn_jobs_open(ckn_jobs *jobs, char *const *arguments)
{
    pthread_mutex_init(&jobs->lock, NULL);
    jobs->arguments = arguments;
    jobs->spare = start_process(jobs);
}

void ckn_jobs_close(ckn_jobs *jobs)
{
    close(jobs->spare);
    for (int i = 0; i < CKN_MAX_JOBS; i++)
        end(&jobs->places[i]);
}

/* The page's latest job in this state, or NULL. */
static ckn_job *latest(ckn_jobs *jobs, const char *page, unsigned state)
{
    ckn_job *found = NULL;
    for (ckn_job *job = jobs->places; job < jobs->places + CKN_MAX_JOBS; job++)
        if (job->state == state && strcmp(job->page, page) == 0 &&
            (!found || job->number > found->number))
            found = job;
    return found;
}

void ckn_jobs_forget(ckn_jobs *jobs, const char *page)
{
    pthread_mutex_lock(&jobs->lock);
    for (ckn_job *job = NULL; (job = latest(jobs, page, CKN_JOB_ANSWERED)) != NULL;)
        end(job);
    pthread_mutex_unlock(&jobs->lock);
}

/* In a free place, whose number is 0, or else in that of the oldest answer. */
static ckn_job *new_job(ckn_jobs *jobs, const char *page)
{
    ckn_job *oldest = NULL;
    for (ckn_job *job = jobs->places; job < jobs->places + CKN_MAX_JOBS; job++)
        if (job->state != CKN_JOB_BUSY && (!oldest || job->number < oldest->number))
            oldest = job;
    if (!oldest)
        return NULL;

    end(oldest);
    *oldest = (ckn_job){.socket = jobs->spare >= 0 ? jobs->spare : start_process(jobs),
                        .number = ++jobs->begun};
    snprintf(oldest->page, sizeof oldest->page, "%s", page);
    jobs->spare = -1;
    return oldest;
}

ckn_job *ckn_job_begin(ckn_jobs *jobs, const char *page, bool again)
{
    if (!again)
        ckn_jobs_forget(jobs, page);

    pthread_mutex_lock(&jobs->lock);
    ckn_job *job = latest(jobs, page, CKN_JOB_ANSWERED);
    job = job && again ? job : new_job(jobs, page);
    if (job)
        job->state = CKN_JOB_BUSY;
    pthread_mutex_unlock(&jobs->lock);
    return job;
}

/* Waits for the next message, and takes the wait off `seconds`. */
static char *next_message(const ckn_job *job, int client, double *seconds, ckn_message *message)
{
    struct pollfd watched[] = {{.fd = job->socket, .events = POLLIN},
                               {.fd = client, .events = POLLRDHUP}};
    const double start = omp_get_wtime();
    const int ready = poll(watched, CKN_LENGTH(watched), 1 + (int)(1000 * *seconds));
    *seconds -= omp_get_wtime() - start;
    return ready > 0 && !watched[1].revents && *seconds > 0
               ? ckn_message_receive(job->socket, message)
               : NULL;
}

char *ckn_job_ask(ckn_jobs *jobs, ckn_job *job, int client, ckn_bytes request, double *seconds,
                  ckn_message *reply)
{
    const bool sent =
        ckn_message_send(job->socket, (ckn_message){.size = request.size}, request.data);
    pthread_mutex_lock(&jobs->lock);
    if (jobs->spare < 0)
        jobs->spare = start_process(jobs);
    pthread_mutex_unlock(&jobs->lock);

    char *body = NULL;
    while (sent && (body = next_message(job, client, seconds, reply)) &&
           reply->kind == CKN_PROGRESS) {
        free(body);
        pthread_mutex_lock(&jobs->lock);
        job->progress = *reply;
        pthread_mutex_unlock(&jobs->lock);
    }

    pthread_mutex_lock(&jobs->lock);
    job->state = CKN_JOB_ANSWERED;
    if (!body || !*job->page)
        end(job);
    pthread_mutex_unlock(&jobs->lock);
    return body;
}

json_t *ckn_jobs_progress(ckn_jobs *jobs, const char *page)
{
    pthread_mutex_lock(&jobs->lock);
    const ckn_job *job = latest(jobs, page, CKN_JOB_BUSY);
    json_t *progress = job ? json_pack("{ss so?}", "task", job->progress.label, "fraction",
                                       ckn_json_real(job->progress.fraction))
                           : json_object();
    pthread_mutex_unlock(&jobs->lock);
    return progress;
}
