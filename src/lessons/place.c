#include "lessons/place.h"

#include <string.h>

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
