#include "core/source/natural/terrain.h"

#include <string.h>

void terrain_begin(struct terrain *terrain)
{
    memset(terrain->columns, 0, sizeof terrain->columns);
    for (int place = 0; place < CHUNK_PIXELS; place++)
        terrain->tops[place] = terrain->grounds[place] = NO_HEIGHT;
    for (int cell = 0; cell < TINT_CELLS; cell++)
        terrain->tints[cell] = usual_tints;
}

unsigned stages_ended_by(enum material_kind kind)
{
    enum {
        SKY = 1 << STAGE_IN_SKY,
        SNOW = 1 << STAGE_UNDER_SNOW,
        COVER = 1 << STAGE_UNDER_COVER,
        WATER = 1 << STAGE_IN_WATER
    };
    static const uint8_t stages[] = {
        [MATERIAL_GROUND] = SKY | SNOW | COVER | WATER,
        [MATERIAL_LAVA] = SKY | SNOW | COVER | WATER,
        [MATERIAL_COVER] = SKY | SNOW | WATER,
        [MATERIAL_SNOW] = SKY | WATER,
        [MATERIAL_PLANT] = SKY,
        [MATERIAL_GLASS] = SKY,
        [MATERIAL_WATER] = SKY | SNOW,
    };
    return stages[kind];
}
