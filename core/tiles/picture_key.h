/* A picture's spec as compact bytes: equal for equal specs, and enough to tell what changes it. */
#pragma once

#include "core/store/change.h"
#include "core/tiles/picture.h"

/* Only the first `size` bytes count, and copies hold only those. */
struct picture_key {
    struct framing framing;
    struct season_choice choice;
    uint32_t size;
    bool soft_fog;
    uint8_t layer_count;
    struct name map;
    char layers[LAYERS_MAX * (NAME_LENGTH_MAX + 1) +
                1]; /* Each name ends with a NUL, and so does the list. */
};

void picture_key_init(struct picture_key *key, const struct picture_spec *spec);
/* The footprint is the level-0 pixels that the picture depends on, as far as is known before it is
 * drawn. */
struct area picture_key_footprint(const struct picture_key *key);
/* The result tells whether a change of pixels may alter a picture that depends on `footprint`. */
bool picture_key_is_touched(const struct picture_key *key, struct area footprint,
                            const struct change *change);
