/* A sighting is what a game says of one player who is in it. */
#pragma once

#include "core/layer/player.h"

enum {
    DIMENSION_MAX = 128,
    CODE_DIGITS_MAX = 15
};

enum visibility {
    VISIBILITY_SHOWN,
    VISIBILITY_HIDDEN,    /* Nobody else sees where they are. */
    VISIBILITY_SPECTATOR, /* They are hidden too. */
    VISIBILITIES
};

struct sighting {
    struct name id;
    char name[PLAYER_TITLE_MAX + 1];
    char dimension[DIMENSION_MAX + 1]; /* "" in a game that has none */
    double x, y, height;
    double heading; /* NAN if it is not known */
    enum visibility visibility;
};

typedef LIST(struct sighting) sighting_list;

/* Takes any bytes that a player may choose, and leaves one short line of UTF-8. */
void sighting_set_name(struct sighting *sighting, const char *name, size_t size);
