#include "lessons/place.h"

#include "lessons/lessons.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 1024 };

void ckn_fail_at(ckn_ctx *ctx, ckn_place place, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    ckn_vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ckn_fail(ctx, CKN_ERR_INPUT, "%s, line %d: %s", place.file, place.line, message);
}

void ckn_locate_error(ckn_ctx *ctx, ckn_place place, const char *settings)
{
    const ckn_status status = ckn_ctx_status(ctx);
    if (status == CKN_OK)
        return;

    char message[LONGEST_MESSAGE];
    ckn_take_error(ctx, message, sizeof message);
    ckn_fail(ctx, status, "%s, line %d%s: %s", place.file, place.line, settings, message);
}

const char *ckn_folder_of(ckn_ctx *ctx, ckn_place place)
{
    const char *slash = strrchr(place.file, '/');
    return ckn_format(ctx, "%.*s", slash ? (int)(slash + 1 - place.file) : 0, place.file);
}

const char *ckn_lesson_file(ckn_ctx *ctx, const char *folder, const char *name)
{
    const char *path = ckn_format(ctx, "%s%s", *name == '/' ? "" : folder, name);
    char home[PATH_MAX] = "";
    char file[PATH_MAX] = "";

    /* Links are followed. A name that leads nowhere fails when it is read, but for a pipe's. */
    bool inside = strcmp(name, "-") != 0;
    if (realpath(path, file)) {
        const char *resolved = realpath(*folder ? folder : ".", home);
        const char *prefix = ckn_format(ctx, "%s/", strcmp(home, "/") == 0 ? "" : home);
        inside &= resolved && strncmp(file, prefix, strlen(prefix)) == 0;
    } else {
        inside &= access(path, F_OK) != 0;
    }

    if (!inside)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a lesson reads only in and under its own folder, and '%.200s' is elsewhere; copy "
                 "the file there if the page may show it",
                 name);
    return path;
}
