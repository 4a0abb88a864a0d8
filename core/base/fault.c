#include "core/base/fault.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fault_set(struct fault *err, enum fault_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    err->kind = kind;
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void fault_prefix(struct fault *err, const char *format, ...)
{
    struct fault cause = *err;
    char place[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    fault_set(err, cause.kind, "%s: %s", place, cause.message);
}

bool errno_means_full(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

void fault_set_errno(struct fault *err, const char *action, const char *path)
{
    enum fault_kind kind = FAULT_SYSTEM;
    if (errno == ENOENT)
        kind = FAULT_NOT_FOUND;
    else if (errno_means_full(errno))
        kind = FAULT_DISK_FULL;
    fault_set(err, kind, "cannot %s %s: %m", action, path);
}
