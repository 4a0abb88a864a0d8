#include "core/source/blocks/rules.h"

#define UNKNOWN_COLOR pixel_rgb(0x7d, 0x7d, 0x7d)

struct block_rules block_rules_of(const struct drawing *drawing, enum block_game game)
{
    struct colors *colors = colors_new();
    return (struct block_rules){
        .game = game,
        .is_natural = drawing->is_natural,
        .is_shaded = drawing->is_shaded,
        .has_geometry = !drawing->is_flat,
        .lowest = drawing->has_heights ? drawing->lowest : -HEIGHT_LIMIT,
        .highest = drawing->has_heights ? drawing->highest : HEIGHT_LIMIT,
        .colors = colors,
        .materials = material_cache_new(colors, game == GAME_MINECRAFT ? UNKNOWN_COLOR : 0)};
}

void block_rules_clear(struct block_rules *rules)
{
    free(rules->materials);
    colors_free(rules->colors);
}
