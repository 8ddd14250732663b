/* Notes and progress, on standard error. */
#include "cli/cli.h"

#include <omp.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    ckn_listener listener;
    char last_note[256];
    const char *task;
    double started, shown;
    bool line_open;
} console;

static void note(ckn_listener *self, const char *text)
{
    console *c = (console *)self;
    if (strncmp(c->last_note, text, sizeof c->last_note - 1) != 0)
        fprintf(stderr, "note: %s\n", text);
    snprintf(c->last_note, sizeof c->last_note, "%s", text);
}

/* Short tasks stay silent. A terminal has one line rewritten, and a log a line now and then. */
static void progress(ckn_listener *self, const char *task, double fraction)
{
    console *c = (console *)self;
    const double now = omp_get_wtime();
    if (fraction >= 1) {
        if (c->line_open)
            fputs("\r\033[K", stderr);
        c->task = NULL;
        c->line_open = false;
        return;
    }
    if (c->task != task) {
        c->task = task;
        c->started = now;
        c->shown = now + 1.5;
    }
    if (now < c->shown || fraction <= 0)
        return;
    c->line_open = isatty(STDERR_FILENO);
    c->shown = now + (c->line_open ? 0.25 : 5);
    const double left = (now - c->started) * (1 - fraction) / fraction;
    fprintf(stderr, "%s%s: %.0f%%, about %.0f %s left%s", c->line_open ? "\r\033[K" : "", task,
            100 * fraction, left < 120 ? left + 0.5 : left / 60, left < 120 ? "s" : "min",
            c->line_open ? "" : "\n");
}

ckn_listener *cli_listener(void)
{
    static console instance = {.listener = {note, progress}};
    return &instance.listener;
}
