/* A function that can fail returns false or NULL, and fills the caller's fault. */
#pragma once

#include <stdbool.h>

enum fault_kind {
    FAULT_NONE,
    FAULT_INVALID,      /* The input is malformed. */
    FAULT_UNIDENTIFIED, /* A valid token is needed. */
    FAULT_FORBIDDEN,    /* The token does not allow it. */
    FAULT_NOT_FOUND,
    FAULT_CONFLICT,   /* The request is valid, but not in the present state. */
    FAULT_TOO_LARGE,  /* A body is past its limit. */
    FAULT_PAST_LIMIT, /* A value is past its limit. */
    FAULT_BUSY,       /* Trying again may succeed. */
    FAULT_DISK_FULL,
    FAULT_DAMAGED, /* Stored or source data is not what was written. */
    FAULT_SYSTEM,
};

/* Tells whether the one who asked is at fault, and not we or the machine. */
static inline bool fault_is_refusal(enum fault_kind kind)
{
    return kind != FAULT_NONE && kind < FAULT_BUSY;
}

struct fault {
    enum fault_kind kind;
    char message[768];
};

__attribute__((format(printf, 3, 4))) void fault_set(struct fault *err, enum fault_kind kind,
                                                     const char *format, ...);

/* Puts "<place>: " before the message. */
__attribute__((format(printf, 2, 3))) void fault_prefix(struct fault *err, const char *format, ...);

/* What is full may be the disk, a quota, or the limit on a file's size. */
bool errno_means_full(int error);
/* Sets "cannot <action> <path>: <errno's text>". */
void fault_set_errno(struct fault *err, const char *action, const char *path);

/* These are macros, so that compilers and analysers see the false. */
#define fail(...) (fault_set(__VA_ARGS__), false)
#define fail_at(...) (fault_prefix(__VA_ARGS__), false)
#define fail_errno(...) (fault_set_errno(__VA_ARGS__), false)
