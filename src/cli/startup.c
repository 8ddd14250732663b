/* As it is loaded, OpenBLAS maps a buffer for each core, and waits for ever if a resource limit
 * refuses one. So before any library starts, the command begins again with as many threads as fit,
 * or stops if not even one does. */
#include "base/system.h"
#include "base/threads.h"
#include "cli/cli.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__

static const char *setting_name(void)
{
    return ckn_blas_uses_openmp() ? "OMP_NUM_THREADS=" : "OPENBLAS_NUM_THREADS=";
}

static bool is_setting(const char *entry)
{
    return strncmp(entry, setting_name(), strlen(setting_name())) == 0;
}

/* At least as many as OpenBLAS will start. getenv does not work yet. */
static int blas_threads(char *const *environment)
{
    const long cores = sysconf(_SC_NPROCESSORS_CONF);
    while (*environment && !is_setting(*environment))
        environment++;

    const long asked = *environment ? strtol(*environment + strlen(setting_name()), NULL, 10) : 0;
    if (asked > 0 && (asked < cores || ckn_blas_uses_openmp()))
        return (int)fmin((double)asked, INT_MAX);
    return (int)cores;
}

/* The advice leaves room for a second buffer, which the first product of matrices takes. */
static void stop_without_buffer(void)
{
    const double room = ckn_address_room();
    if (room >= CKN_BLAS_BUFFER || !ckn_blas_maps_buffer_at_load())
        return;

    fprintf(stderr,
            "cknlab: OpenBLAS needs %.0f MB of address space to start, and the resource limits "
            "leave %.0f MB; raise ulimit -v and -d by %.0f MB or more\n",
            CKN_BLAS_BUFFER / 1e6, room / 1e6, ceil((3 * CKN_BLAS_BUFFER - room) / 1e6));
    _exit(EXIT_BAD_INPUT);
}

static void restart_with_threads(int threads, char **arguments, char **environment)
{
    size_t size = 0;
    while (environment[size])
        size++;
    char **changed = calloc(size + 2, sizeof *changed);
    if (!changed)
        return;

    char setting[64];
    snprintf(setting, sizeof setting, "%s%d", setting_name(), threads);
    changed[0] = setting;
    for (size_t from = 0, to = 1; from < size; from++)
        if (!is_setting(environment[from]))
            changed[to++] = environment[from];

    execve("/proc/self/exe", arguments, changed);
    free(changed);
}

static void limit_blas_threads(int count, char **arguments, char **environment)
{
    (void)count;
    stop_without_buffer();

    const int wanted = blas_threads(environment);
    const int fitting = ckn_threads_that_fit(wanted);
    if (fitting < wanted)
        restart_with_threads(fitting, arguments, environment);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = limit_blas_threads;

#endif
