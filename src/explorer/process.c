/* A question's process. */
#include "explorer/messages.h"
#include "explorer/replies.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* No call to LAPACK or gnuplot can be cancelled, so the whole session is killed. */
static void *end_with_server(void *unused)
{
    struct pollfd server = {.fd = STDIN_FILENO, .events = POLLRDHUP};
    while (poll(&server, 1, -1) < 0)
        continue;
    kill(-getpid(), SIGKILL);
    return unused;
}

static void send_progress(ckn_listener *self, const char *task, double fraction)
{
    const double least_step = 0.005;
    static ckn_message last = {.kind = CKN_PROGRESS, .fraction = 1};
    (void)self;
    if (fabs(fraction - last.fraction) < least_step && fraction < 1)
        return;

    last.fraction = fraction;
    snprintf(last.label, sizeof last.label, "%s", fraction < 1 ? task : "");
    ckn_message_send(STDIN_FILENO, last, "");
}

void ckn_explorer_answer(ckn_ctx *ctx, ckn_explorer_host host)
{
    static ckn_listener listener = {.progress = send_progress};
    pthread_t watcher;
    if (getsid(0) != getpid() || pthread_create(&watcher, NULL, end_with_server, NULL) != 0) {
        ckn_fail(ctx, CKN_ERR_INPUT, "only the explorer's server asks this way; leave the - out");
        return;
    }
    ckn_ctx_listen(ctx, &listener);
    ckn_ctx_limit_memory(ctx, CKN_QUESTION_BYTES);

    ckn_answered answered = {0};
    ckn_message message;
    for (char *request = NULL; (request = ckn_message_receive(STDIN_FILENO, &message));) {
        const ckn_reply reply =
            ckn_explorer_reply(ctx, host, &answered, (ckn_bytes){request, message.size});
        message = (ckn_message){.kind = reply.refuses ? CKN_REFUSAL : CKN_ANSWER,
                                .size = reply.body.size};
        snprintf(message.label, sizeof message.label, "%s", reply.type);
        ckn_message_send(STDIN_FILENO, message, reply.body.data);
        free(request);
    }
    pthread_join(watcher, NULL);
}
