/* Runs gnuplot without a shell. Its three streams are files without names, so no name reaches it
 * and no pipe can break. */
#include "plot/figure.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

/* gnuplot 5.4 sets up the terminal in GNUTERM whatever the script says, and fails if it lacks it.
 */
static char **environment_without_terminal(ckn_ctx *ctx)
{
    static const char SETTING[] = "GNUTERM=";
    int count = 0;
    while (environ && environ[count])
        count++;

    char **kept = CKN_NEW(ctx, char *, count + 1);
    for (int from = 0, to = 0; kept && from < count; from++)
        if (strncmp(environ[from], SETTING, strlen(SETTING)) != 0)
            kept[to++] = environ[from];
    return kept;
}

/* Returns an errno. */
static int run(const int streams[STREAMS], char *const *environment, int *status)
{
    char name[] = "gnuplot";
    char defaults[] = "--default-settings";
    char input[] = "/dev/stdin"; /* named, so that an error stops the script */
    char *const arguments[] = {name, defaults, input, NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < STREAMS && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    if (!error)
        error = posix_spawnp(&child, name, &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return error;
}

static ckn_bytes contents(ckn_ctx *ctx, int stream)
{
    lseek(stream, 0, SEEK_SET);
    return ckn_read_all(ctx, stream, "gnuplot's output");
}

ckn_bytes ckn_gnuplot(ckn_ctx *ctx, ckn_bytes script)
{
    char *const *environment = environment_without_terminal(ctx);
    if (!environment)
        return (ckn_bytes){"", 0};

    int streams[STREAMS];
    int error = 0;
    int status = 0;
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("gnuplot", MFD_CLOEXEC);
        error = streams[i] < 0 ? errno : error;
    }
    if (!error && (!ckn_write_all(streams[0], script) || lseek(streams[0], 0, SEEK_SET) != 0))
        error = errno;
    const int unstarted = error ? 0 : run(streams, environment, &status);
    if (unstarted)
        ckn_fail(ctx, CKN_ERR_IO,
                 "no picture was drawn, because gnuplot cannot be started: %s; install it (on "
                 "Debian: gnuplot-nox)",
                 strerror(unstarted));

    /* gnuplot ignores a failed write. If its output was cut, one more byte does not fit either. */
    const ckn_bytes output = contents(ctx, streams[1]);
    if (!error && status == 0 && !ckn_write_all(streams[1], (ckn_bytes){"", 1}))
        error = errno;
    if (error)
        ckn_fail(ctx, CKN_ERR_IO,
                 "the picture could not be written: %s; free some space, or raise the limits that "
                 "ulimit shows",
                 strerror(error));
    if (status != 0)
        ckn_gnuplot_failed(ctx, contents(ctx, streams[2]).data);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return output;
}

void ckn_gnuplot_failed(ckn_ctx *ctx, const char *complaint)
{
    enum { SHOWN = 300 }; /* of its end, since warnings come before an error */
    const size_t size = strlen(complaint);
    ckn_fail(ctx, CKN_ERR_IO,
             "gnuplot did not finish the picture; check that it is version 5.4 or later, with "
             "cairo, and that neither the disk nor ulimit -f cuts its files.%s%s",
             size > 0 ? " It said: " : "", complaint + (size > SHOWN ? size - SHOWN : 0));
}
