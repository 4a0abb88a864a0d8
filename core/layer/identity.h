/* An identity is who a world is, as its game records it. Another id is another world, and so is
 * the same id with a clock that has begun again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    IDENTITY_ID_MAX = 63
};

struct identity {
    char id[IDENTITY_ID_MAX + 1]; /* such as the seed, or "" if the files do not say */
    int64_t clock;                /* 1 more than the seconds that the world has run, or 0 */
};

enum kinship {
    WORLD_IS_SAME,    /* as far as anything says */
    WORLD_IS_EARLIER, /* It is the same one from a backup. */
    WORLD_IS_OTHER,
    WORLD_IS_UNIDENTIFIED, /* The files say less than they did. */
};

enum kinship identity_compare(const struct identity *before, const struct identity *now);
