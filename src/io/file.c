#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool ckn_path_ends(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) &&
           strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

static void cannot_read(ckn_ctx *ctx, const char *name)
{
    ckn_fail(ctx, CKN_ERR_IO, "cannot read %s: %s; check the path and its permissions", name,
             strerror(errno));
}

static void cannot_write(ckn_ctx *ctx, const char *path, int error)
{
    const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
    ckn_fail(ctx, CKN_ERR_IO, "cannot write %s: %s; %s", path, strerror(error),
             full ? "free some space or write elsewhere"
                  : "name a file in a folder that exists and is writable");
}

ckn_bytes ckn_read_all(ckn_ctx *ctx, int descriptor, const char *name)
{
    ckn_text text = ckn_text_new(ctx);
    char buffer[1 << 16];
    while (ckn_ok(ctx)) {
        const ssize_t size = read(descriptor, buffer, sizeof buffer);
        if (size == 0)
            break;
        if (size > 0)
            ckn_text_append(&text, buffer, (size_t)size);
        else if (errno != EINTR)
            cannot_read(ctx, name);
        if (text.size > INT_MAX / 2)
            ckn_fail(ctx, CKN_ERR_LIMIT, "%s is larger than the limit of 1 GB; split it", name);
    }
    return ckn_text_bytes(&text);
}

ckn_bytes ckn_file_read(ckn_ctx *ctx, const char *path)
{
    if (!ckn_given(ctx, path, "path"))
        return (ckn_bytes){"", 0};
    if (strcmp(path, "-") == 0)
        return ckn_read_all(ctx, STDIN_FILENO, "standard input");
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        cannot_read(ctx, path);
    const ckn_bytes bytes = ckn_read_all(ctx, descriptor, path);
    if (descriptor >= 0)
        close(descriptor);
    return bytes;
}

bool ckn_write_all(int descriptor, ckn_bytes bytes)
{
    while (bytes.size > 0) {
        const ssize_t size = write(descriptor, bytes.data, bytes.size);
        if (size < 0 && errno != EINTR)
            return false;
        if (size > 0)
            bytes = (ckn_bytes){bytes.data + size, bytes.size - (size_t)size};
    }
    return true;
}

static const char *folder_of(ckn_ctx *ctx, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? ckn_format(ctx, "%.*s/", (int)(slash - path), path) : "./";
}

/* N for /dev/fd/N and its like, in a path whose folder is resolved; -1 for any other. */
static int descriptor_named(ckn_ctx *ctx, const char *path)
{
    const char *folder = folder_of(ctx, path);
    int descriptor = -1;
    if (strcmp(folder, "/dev/fd/") == 0 ||
        strcmp(folder, ckn_format(ctx, "/proc/%ld/fd/", (long)getpid())) == 0)
        ckn_parse_int(path + strlen(folder), &descriptor);
    return descriptor;
}

const char *ckn_file_target(ckn_ctx *ctx, const char *path)
{
    enum { MOST_LINKS = 40 };
    const char *target = path;
    for (int links = 0; links < MOST_LINKS; links++) {
        char folder[PATH_MAX];
        const char *slash = strrchr(target, '/');
        if (!realpath(folder_of(ctx, target), folder))
            return target;
        target = ckn_format(ctx, "%s/%s", folder[1] ? folder : "", slash ? slash + 1 : target);

        char link[PATH_MAX];
        const ssize_t size = readlink(target, link, sizeof link);
        if (size <= 0 || descriptor_named(ctx, target) >= 0)
            return target;
        target =
            ckn_format(ctx, "%s%.*s", *link == '/' ? "" : folder_of(ctx, target), (int)size, link);
    }
    cannot_write(ctx, path, ELOOP);
    return path;
}

void ckn_file_check(ckn_ctx *ctx, const char *path)
{
    const char *target = ckn_file_target(ctx, path);
    if (descriptor_named(ctx, target) >= 0)
        return;

    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!*path || (exists && S_ISDIR(status.st_mode)))
        cannot_write(ctx, path, *path ? EISDIR : ENOENT);
    else if (access(exists ? path : folder_of(ctx, target), W_OK) != 0)
        cannot_write(ctx, path, errno);
}

/* -1 where the system or the file system has no such files. */
static int open_nameless(const char *folder)
{
    if (access("/proc/self/fd", X_OK) != 0)
        return -1;
    return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

/* The file has no name until it is complete, so not even a kill leaves a part of it behind. Where
 * the file system cannot do that, it has its temporary name from the start. Returns an errno. */
static int write_temporary(const char *folder, const char *temporary, const struct stat *old,
                           ckn_bytes bytes)
{
    int descriptor = open_nameless(folder);
    const bool nameless = descriptor >= 0;
    if (!nameless)
        descriptor = open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    const bool done =
        ckn_write_all(descriptor, bytes) && fsync(descriptor) == 0 &&
        (!nameless || linkat(AT_FDCWD, link, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0);
    const int error = done ? 0 : errno;
    return close(descriptor) == 0 || error ? error : errno;
}

/* A device or a pipe cannot be replaced. To open a descriptor again would lose its place, and write
 * over a log that it adds to. */
static void write_through(ckn_ctx *ctx, const char *path, int given, ckn_bytes bytes)
{
    const int descriptor = given >= 0 ? given : open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || !ckn_write_all(descriptor, bytes))
        cannot_write(ctx, path, errno);
    if (descriptor != given)
        close(descriptor);
}

static void replace(ckn_ctx *ctx, const char *path, ckn_bytes bytes)
{
    ckn_file_check(ctx, path);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const char *target = ckn_file_target(ctx, path); /* a link stays a link */
    const int descriptor = descriptor_named(ctx, target);
    const char *folder = folder_of(ctx, target);
    static atomic_uint serial;
    const char *temporary =
        ckn_format(ctx, "%s.cknlab-%ld-%u.part", folder, (long)getpid(), serial++);
    if (!ckn_ok(ctx))
        return;

    if (descriptor >= 0 || (exists && !S_ISREG(old.st_mode))) {
        write_through(ctx, path, descriptor, bytes);
        return;
    }
    unlink(temporary); /* of an earlier process with this number */
    int error = write_temporary(folder, temporary, exists ? &old : NULL, bytes);
    if (!error && rename(temporary, target) != 0)
        error = errno;
    if (error) {
        unlink(temporary);
        cannot_write(ctx, path, error);
    }
}

void ckn_file_write(ckn_ctx *ctx, const char *path, ckn_bytes bytes)
{
    if (!ckn_given(ctx, path, "path") || !ckn_bytes_check(ctx, bytes))
        return;
    const ckn_scope scope = ckn_scope_begin(ctx);
    replace(ctx, path, bytes);
    ckn_scope_end(ctx, scope);
}

void ckn_folder_make(ckn_ctx *ctx, const char *path)
{
    for (size_t end = 1; end <= strlen(path) && ckn_ok(ctx); end++)
        if ((path[end] == '/' || !path[end]) &&
            mkdir(ckn_format(ctx, "%.*s", (int)end, path), 0777) != 0 && errno != EEXIST)
            cannot_write(ctx, path, errno);
}
