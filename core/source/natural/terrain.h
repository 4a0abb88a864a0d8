/* A terrain is a chunk seen from above, as the styles need it. A scan goes down
 * each column, and tells the terrain of every block that ends the column's present stage. */
#pragma once

#include "core/source/natural/materials.h"

enum {
    NO_HEIGHT = INT16_MIN,
    DEPTH_SEEN = 32,     /* Deeper water looks no different. */
    TINT_CELL_SHIFT = 2, /* A biome's cell is 4x4 columns. */
    TINT_SIDE = CHUNK_SIDE >> TINT_CELL_SHIFT,
    TINT_CELLS = TINT_SIDE * TINT_SIDE
};

enum column_stage {
    STAGE_IN_SKY,
    STAGE_UNDER_SNOW,
    STAGE_UNDER_COVER,
    STAGE_IN_WATER,
    STAGE_DONE,
    STAGE_IN_ROOF
};

struct terrain_column {
    pixel color; /* The colour is that of the bed where there is water. */
    pixel water; /* 0 on land */
    pixel glaze; /* Glass, ice and plants lie over all that. */
    uint8_t tint, water_tint;
    bool shines;
    int16_t water_level;
};

/* The arrays have the northern row first. */
struct terrain {
    struct terrain_column columns[CHUNK_PIXELS];
    int16_t tops[CHUNK_PIXELS];    /* What casts shadows is this high, or has NO_HEIGHT. */
    int16_t grounds[CHUNK_PIXELS]; /* The ground lies beneath trees and water. */
    struct tints tints[TINT_CELLS];
};

/* Empties the terrain, and gives it the usual tints. */
void terrain_begin(struct terrain *terrain);
/* Returns a bit for each stage that a block of this kind ends. */
unsigned stages_ended_by(enum material_kind kind);

/* Returns the lowest height that can still matter to a column in this stage. */
static inline int terrain_floor(const struct terrain *terrain, unsigned place,
                                enum column_stage stage)
{
    return stage == STAGE_IN_WATER ? terrain->columns[place].water_level - DEPTH_SEEN + 1
                                   : NO_HEIGHT;
}

static inline void terrain_show(struct terrain_column *column, struct material material)
{
    column->color = material.color;
    column->tint = material.tint;
    column->shines = material.kind == MATERIAL_LAVA;
}

/* Returns the column's next stage. */
static inline enum column_stage terrain_meet(struct terrain *terrain, unsigned place,
                                             enum column_stage stage, struct material material,
                                             int height)
{
    struct terrain_column *column = &terrain->columns[place];
    if (stage == STAGE_IN_SKY) {
        if (material.kind != MATERIAL_PLANT && terrain->tops[place] == NO_HEIGHT)
            terrain->tops[place] = (int16_t)(height - (material.kind == MATERIAL_SNOW));
        if (material.kind == MATERIAL_PLANT || material.kind == MATERIAL_GLASS) {
            column->glaze = column->glaze ? column->glaze : material.color;
            return stage;
        }
        if (material.kind == MATERIAL_WATER) {
            column->water = material.color;
            column->water_tint = material.tint;
            column->water_level = (int16_t)height;
            terrain->grounds[place] = (int16_t)(height - DEPTH_SEEN);
            return STAGE_IN_WATER;
        }
        terrain_show(column, material);
    } else if (stage == STAGE_IN_WATER) {
        if (height >= terrain_floor(terrain, place, stage)) {
            terrain->grounds[place] = (int16_t)height;
            terrain_show(column, material);
        }
        return STAGE_DONE;
    } else if (material.kind == MATERIAL_COVER) { /* It lies under snow. */
        column->glaze = pixel_with_alpha(column->color, 104);
        terrain_show(column, material);
    }
    terrain->grounds[place] = (int16_t)height;
    return material.kind == MATERIAL_COVER  ? STAGE_UNDER_COVER
           : material.kind == MATERIAL_SNOW ? STAGE_UNDER_SNOW
                                            : STAGE_DONE;
}

/* A chunk and the eight around it come in rows from the north-west. One that is missing is NULL. */
struct neighbourhood {
    const struct terrain *at[3][3];
};
