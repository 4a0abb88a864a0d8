/* What is wrong with a generator, for the log and /info. Each kind of problem is logged once,
 * however many tiles have it, and again only after it has long been absent. */
#pragma once

#include "core/base/clock.h"
#include "core/geo/geo.h"

enum problem_kind {
    /* Any sound reply ends these. */
    PROBLEM_UNREACHABLE,
    PROBLEM_SILENT,
    PROBLEM_BUSY,
    /* These last until the same tile is sound. */
    PROBLEM_STATUS,
    PROBLEM_REDIRECT,
    PROBLEM_TOO_LARGE,
    PROBLEM_WRONG_SIZE,
    PROBLEM_NOT_A_PNG,
    /* This one lasts until any tile has a picture. */
    PROBLEM_ALL_MISSING,
    PROBLEM_KINDS
};

struct problem {
    char *message; /* A problem that has ended has none. */
    struct tile_id tile;
    micros last_seen;
};

/* The owner does the locking. */
struct problems {
    const char *subject; /* The subject is borrowed, and starts each line of the log. */
    struct problem kinds[PROBLEM_KINDS];
    int missing_tiles;
    bool has_seen_picture;
};

void problems_note(struct problems *problems, enum problem_kind kind, struct tile_id tile,
                   const char *message);
/* Notes a sound reply, with its HTTP status. */
void problems_note_success(struct problems *problems, struct tile_id tile, long status);
/* Gives NULL if there are none. The caller frees the text. */
char *problems_describe(const struct problems *problems);
void problems_clear(struct problems *problems);
