/* A sign's text is in the metadata of its block. A band keeps the signs that opt in with its
 * fingerprints, since it reads only the blocks that have changed. */
#pragma once

#include "core/source/blocks/places.h"
#include "core/source/leveldb/slice.h"

struct sign {
    int32_t x, height, y; /* The last is the game's z. */
    char name[MARKER_TEXT_MAX + 1];
};

typedef LIST(struct sign) sign_list;

/* Adds the texts that opt in, at their places within the block. Damage ends the search. */
void signs_find(struct slice metadata, sign_list *signs);
void signs_remove_within(sign_list *signs, struct area area);
void signs_give(const sign_list *signs, const struct place_rules *rules, const struct part *part,
                struct sink *sink);
