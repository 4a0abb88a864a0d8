#include "server/demo/blocks.h"

#include "core/source/tints.h"

#include <sys/param.h>

enum {
    WATER = 0x3589b8,
    SOIL = 0x8a6a48,
    TIMBER = 0x96683e,
    BARK = 0x6b5233,
    PLASTER = 0xeee3c8,
    WINDOW = 0x7fb4d0
};

static block_look look(uint32_t rgb, enum shape shape, unsigned variant)
{
    return look_of(COLOR_OF_HEX(rgb), shape, variant);
}

/* Gives 0 for air. */
static block_look look_at(const struct plot *plot, int height)
{
    if (height <= plot->ground)
        return !plot->is_turf           ? look(plot->ground_color, SHAPE_CUBE, 0)
               : height == plot->ground ? look(plot->ground_color, SHAPE_TURF, 0)
                                        : look(SOIL, SHAPE_CUBE, 0);
    if (height <= SEA_LEVEL)
        return look(WATER, SHAPE_WATER, 0);
    if (plot->roof_color && height <= plot->roof)
        return height == plot->roof ? look(plot->roof_color, SHAPE_STAIRS, plot->ridge)
               : height == plot->eaves - 2 && plot->has_window ? look(WINDOW, SHAPE_GLASS, 0)
                                                               : look(PLASTER, SHAPE_CUBE, 0);
    if (plot->leaves_color && height <= plot->crown_top && height >= plot->crown_bottom)
        return look(plot->leaves_color, SHAPE_LEAVES, 0);
    if (plot->has_trunk && height < plot->crown_bottom)
        return look(BARK, SHAPE_CUBE, 0);
    return plot->has_bridge && height == SEA_LEVEL + 1 ? look(TIMBER, SHAPE_SLAB, 0) : 0;
}

static bool shows_through(block_look other)
{
    return !other || look_shape(other) == SHAPE_WATER || look_shape(other) == SHAPE_SLAB;
}

static unsigned faces_of(const struct plot *plot, int height, block_look own)
{
    static const int steps[] = {
        [SIDE_WEST] = -1, [SIDE_EAST] = 1, [SIDE_SOUTH] = -PLOTS, [SIDE_NORTH] = PLOTS};
    if (look_shape(own) == SHAPE_WATER)
        return (height == SEA_LEVEL) << SIDE_UP;
    unsigned faces = shows_through(look_at(plot, height - 1)) << SIDE_DOWN |
                     shows_through(look_at(plot, height + 1)) << SIDE_UP;
    for (int side = 0; side < SIDE_DOWN; side++)
        faces |= shows_through(look_at(plot + steps[side], height)) << side;
    return faces;
}

static int top_of(const struct plot *plot)
{
    int top = MAX(plot->ground, SEA_LEVEL + plot->has_bridge);
    top = plot->roof_color ? MAX(top, plot->roof) : top;
    return plot->leaves_color ? MAX(top, plot->crown_top) : top;
}

void plots_build(const struct plot *plots, struct geometry *geometry)
{
    LIST(struct shell_block) blocks = {0};
    for (int column = 0; column < CHUNK_PIXELS; column++) {
        const struct plot *plot =
            &plots[(column / CHUNK_SIDE + 1) * PLOTS + column % CHUNK_SIDE + 1];
        int beside =
            MIN(MIN(plot[-1].ground, plot[1].ground), MIN(plot[-PLOTS].ground, plot[PLOTS].ground));
        geometry->heights[column] = height_of_whole(top_of(plot) + 1);
        for (int height = top_of(plot); height >= MIN(plot->ground, beside + 1); height--) {
            /* Water shows only its surface. */
            height = height < SEA_LEVEL ? MIN(height, plot->ground) : height;
            block_look own = look_at(plot, height);
            unsigned faces = own ? faces_of(plot, height, own) : 0;
            if (faces)
                *list_add(&blocks) = (struct shell_block){own, (int16_t)height, column, faces};
        }
    }
    geometry->shell = shell_of_blocks(blocks.items, blocks.count);
    free(blocks.items);
}
