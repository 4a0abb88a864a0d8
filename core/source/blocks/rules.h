/* The rules say how a world's blocks are read and drawn. Threads share them. */
#pragma once

#include "core/source/drawing.h"
#include "core/source/natural/materials.h"

/* A game has its own classic style, and its own way with blocks that have no colour. */
enum block_game {
    GAME_MINECRAFT,
    GAME_LUANTI
};

struct block_rules {
    enum block_game game;
    bool is_natural, is_shaded, has_geometry;
    int lowest, highest; /* both included */
    bool has_roof;       /* Each column starts below its first air. */
    struct colors *colors;
    struct material_cache *materials;
};

/* The colours start empty, and must all be added before the first block is read. */
struct block_rules block_rules_of(const struct drawing *drawing, enum block_game game);
void block_rules_clear(struct block_rules *rules);

/* Tells whether a chunk's drawing depends on the chunk that lies so far east and south of it. */
static inline bool rules_look_at(const struct block_rules *rules, int east, int south)
{
    if (rules->is_natural || rules->has_geometry)
        return true;
    return rules->game == GAME_MINECRAFT ? east == 0 && south <= 0
                                         : east <= 0 && south <= 0 && (!east || !south);
}
