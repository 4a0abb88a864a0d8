/* Paints the land, lit from the north-west. Colours and light both go in steps, so that a tile
 * has few enough colours for a palette PNG. */
#include "server/demo/landscape.h"

#include "server/demo/blocks.h"
#include "server/demo/land.h"
#include "server/demo/noise.h"
#include "server/demo/towns.h"

#include <math.h>

enum {
    SAMPLE_STEP = 4,
    MARGIN = 4, /* as far as a tree and its shadow reach */
    SAMPLES = (CHUNK_SIDE + 2 * MARGIN) / SAMPLE_STEP + 1,
    TREE_SPACING = 5,
    TREE_LINE = 58,
    SNOW_LINE = 120,
    SAND = 0xeadcaa,
    WALL_HEIGHT = 4,
};

/* A canvas is a chunk that is being painted. Positions on it count from its south-western pixel. */
struct canvas {
    int west, south, day;
    struct land samples[SAMPLES][SAMPLES];
    struct paint paint[PLOTS][PLOTS]; /* Both begin one pixel outside the chunk. */
    struct plot plots[PLOTS][PLOTS];
};

static struct land mix_land(const struct land *a, const struct land *b, float share)
{
    return (struct land){
        mix(a->inland, b->inland, share),     mix(a->hills, b->hills, share),
        mix(a->mountain, b->mountain, share), mix(a->moisture, b->moisture, share),
        mix(a->cold, b->cold, share),         mix(a->woods, b->woods, share),
        mix(a->river, b->river, share),       mix(a->road, b->road, share),
    };
}

static struct land land_at(const struct canvas *canvas, int x, int y)
{
    int column = (x + MARGIN) / SAMPLE_STEP, row = (y + MARGIN) / SAMPLE_STEP;
    float across = (float)((x + MARGIN) % SAMPLE_STEP) / SAMPLE_STEP;
    const struct land *below = &canvas->samples[row][column];
    const struct land *above = &canvas->samples[row + 1][column];
    struct land south = mix_land(below, below + 1, across);
    struct land north = mix_land(above, above + 1, across);
    return mix_land(&south, &north, (float)((y + MARGIN) % SAMPLE_STEP) / SAMPLE_STEP);
}

static float height_of(const struct land *land, float x, float y)
{
    if (land->inland < 0)
        return 0;
    float height = land->hills + .45F * noise_rolling(x + y / 2, y - x / 2, 10, 1, 18);
    if (land->mountain > 0)
        height += land->mountain * (62 + 80 * noise_ridged(x, y, 150, 5, 10));
    if (land->moisture < .2F) {
        float dunes = ease(land->moisture, .2F, .05F) * ease(land->inland, 0, 40);
        height += 5 * dunes * noise_ridged(x - y, (x + y) / 3, 36, 1, 11);
    }
    return height;
}

static uint32_t pick(const uint32_t *colors, size_t count, float share)
{
    return colors[(size_t)(clamp(share, 0, .999F) * (float)count)];
}

#define PICK(colors, share) pick(colors, sizeof(colors) / sizeof *(colors), share)

static struct paint paint_water(const struct land *land, float grain)
{
    static const uint32_t water[] = {0x8fd6cc, 0x72c8c8, 0x5bb9c5, 0x4aaac1, 0x3f9bbb,
                                     0x378db4, 0x3181ac, 0x2d76a4, 0x2a6d9c, 0x276594,
                                     0x255e8d, 0x235887, 0x225382, 0x214f7d};
    float depth = fmaxf(-land->inland, (3 - 3 * land->river) * ease(land->inland, -20, 30));
    if (land->inland > -1.2F && land->river > 0)
        return (struct paint){0xcfeee2, 0};
    return (struct paint){PICK(water, sqrtf(depth / 230) + .03F * grain), 0};
}

static uint32_t ground_color(const struct land *land, float height, float grain)
{
    static const uint32_t lowland[] = {0xe3c68c, 0xddc488, 0xd3c37c, 0xc2bf72, 0xb0bb69,
                                       0x9eb762, 0x8db25c, 0x7eac57, 0x70a454, 0x659b52};
    static const uint32_t tundra[] = {0x7ea662, 0x7fa06c, 0x8b9f7a, 0xa3ae94};
    static const uint32_t rock[] = {0x7d9860, 0x859068, 0x868872, 0x83827c, 0x85878a, 0x94989e};
    static const uint32_t sandstone[] = {0xd8b57e, 0xcda06e, 0xbb8460, 0xcb9f74,
                                         0xb07656, 0xc4936c, 0xa66c52, 0xc9a27c};
    float alpine = height + 30 * land->cold + 5 * grain;
    if (land->inland + 2 * grain < 12 - 9 * land->cold - land->woods * 5)
        return SAND;
    if (land->moisture + .1F * grain < .3F && height > 26)
        return PICK(sandstone, (height - 26) / 70);
    if (alpine > SNOW_LINE)
        return 0xd9e2ea;
    if (alpine > TREE_LINE)
        return PICK(rock, (alpine - TREE_LINE) / (SNOW_LINE - TREE_LINE));
    if (land->cold + .25F * grain > .6F)
        return PICK(tundra, (land->cold + .2F * grain - .6F) / .45F);
    return PICK(lowland, land->moisture + .07F * grain);
}

static int ground_level(float height)
{
    return SEA_LEVEL + (int)fmaxf(height + .5F, 0);
}

static void build_house(struct plot *plot, struct roof roof, uint32_t color, bool has_window)
{
    struct land land = land_survey((float)roof.x, (float)roof.y);
    plot->eaves = ground_level(height_of(&land, (float)roof.x, (float)roof.y)) + WALL_HEIGHT;
    plot->roof = plot->eaves + roof.steps;
    plot->ground = plot->ground < plot->eaves ? plot->ground : plot->eaves - 1;
    plot->roof_color = color;
    plot->ridge = roof.ridge;
    plot->has_window = has_window;
}

/* Fills in the plot too, except for the colour of dry ground. */
static struct paint paint_pixel(struct land land, int x, int y, int day, float height, float light,
                                struct plot *plot)
{
    float grain = noise_white(x, y, 12) - .5F;
    if (land.river < SAMPLE_STEP)
        land.river = land_river((float)x, (float)y);
    if (land.road < SAMPLE_STEP)
        land.road = land_road((float)x, (float)y);
    if (land.inland < 0 || land.river < 0) {
        float depth = sqrtf(fmaxf(-land.inland, -2 * land.river));
        *plot = (struct plot){SEA_LEVEL - 1 - (int)fminf(1.3F * depth, 16), SAND,
                              .has_bridge = land.road < 0};
        return land.road < 0 ? (struct paint){0x96683e, (float)(x & 1)} : paint_water(&land, grain);
    }

    plot->ground = ground_level(height);
    struct roof roof = {0};
    struct paint built =
        land.inland > 8 && land.river > 2 ? towns_paint(x, y, day, &roof) : (struct paint){0, 0};
    if (land.road < -.5F && built.color != PAVING && built.color != FOUNTAIN)
        return (struct paint){PAVING, grain};
    if (roof.is_there)
        build_house(plot, roof, built.color, (x + y) % 3 == 0);
    if (built.color)
        return built;
    if (land.road < .5F || land.river < 1)
        light -= 3;
    light -= 2 * land.woods * ease(height, TREE_LINE, 30) * ease(land.inland, 10, 20);
    return (struct paint){ground_color(&land, height, grain), light + .7F * grain};
}

static bool is_green(uint32_t color)
{
    return (color >> 8 & 255) > (color >> 16) + 12 && (color >> 8 & 255) > (color & 255);
}

static void paint_ground(struct canvas *canvas)
{
    /* An extra column to the west and row to the north give the slope towards the sun. */
    struct land lands[PLOTS + 1][PLOTS + 1];
    float heights[PLOTS + 1][PLOTS + 1];
    int west = canvas->west - 1, south = canvas->south - 1;
    for (int y = 0; y <= PLOTS; y++)
        for (int x = -1; x < PLOTS; x++) {
            lands[y][x + 1] = land_at(canvas, x - 1, y - 1);
            heights[y][x + 1] = height_of(&lands[y][x + 1], (float)(west + x), (float)(south + y));
        }
    for (int y = 0; y < PLOTS; y++)
        for (int x = 0; x < PLOTS; x++) {
            float height = heights[y][x + 1], rise = height - heights[y + 1][x];
            float light = (rise > 0 ? 5.5F : 8) * rise / (.7F + fabsf(rise));
            struct plot *plot = &canvas->plots[y][x];
            canvas->paint[y][x] =
                paint_pixel(lands[y][x + 1], west + x, south + y, canvas->day, height, light, plot);
            if (!plot->ground_color)
                plot->ground_color = plot->roof_color ? PAVING : canvas->paint[y][x].color;
            plot->is_turf = is_green(plot->ground_color);
        }
}

static bool is_on_canvas(int x, int y)
{
    return x >= -1 && x <= CHUNK_SIDE && y >= -1 && y <= CHUNK_SIDE;
}

/* A large crown is round, and a small one pointed. Crowns that meet become one. */
static void grow_tree(struct canvas *canvas, int x, int y, int size, uint32_t color, int bottom)
{
    for (int dy = 1 - MARGIN; dy < MARGIN; dy++)
        for (int dx = 1 - MARGIN; dx < MARGIN; dx++) {
            int square = dx * dx + dy * dy;
            if (square > size || !is_on_canvas(x + dx, y + dy))
                continue;
            struct plot *plot = &canvas->plots[y + dy + 1][x + dx + 1];
            int top = bottom + (size > 5 ? 1 + (int)sqrtf((float)(size - square))
                                         : 5 - 2 * abs(dx) - 2 * abs(dy) + (square > 4));
            if (!plot->leaves_color || bottom < plot->crown_bottom)
                plot->crown_bottom = bottom;
            if (!plot->leaves_color || top > plot->crown_top) {
                plot->crown_top = top;
                plot->leaves_color = color;
            }
            plot->has_trunk |= !square;
        }
}

static void draw_tree(struct canvas *canvas, int x, int y, int size, uint32_t color, float light)
{
    for (int dy = -MARGIN; dy < MARGIN; dy++)
        for (int dx = 1 - MARGIN; dx <= MARGIN; dx++) {
            if (!is_on_canvas(x + dx, y + dy))
                continue;
            struct paint *paint = &canvas->paint[y + dy + 1][x + dx + 1];
            if (dx * dx + dy * dy <= size)
                *paint = (struct paint){color, light + .7F * (float)(dy - dx)};
            else if ((dx - 1) * (dx - 1) + (dy + 1) * (dy + 1) <= size)
                paint->light -= 3;
        }
}

static void consider_tree(struct canvas *canvas, int x, int y)
{
    static const uint32_t leaves[] = {0x7f9c42, 0x5c9440, 0x47853f, 0x38744a, 0x2e6350};
    int world_x = canvas->west + x, world_y = canvas->south + y;
    struct land land = land_at(canvas, x, y);
    float luck = noise_white(world_x, world_y, 13), kind = noise_white(world_x, world_y, 14);
    if (land.inland < 14 || land.river < 4 || land.road < 5 ||
        luck > land.woods + .035F * land.moisture)
        return;
    float height = height_of(&land, (float)world_x, (float)world_y);
    if (height + 24 * luck > TREE_LINE + 6 ||
        towns_paint(world_x, world_y, canvas->day, &(struct roof){0}).color)
        return;
    float hardiness = .15F + .5F * land.cold + height / 160 + .3F * kind;
    int size = noise_white(world_x, world_y, 15) < .6F - .5F * land.cold ? 10 : 5;
    float rise = height - height_of(&land, (float)world_x - 1, (float)world_y + 1);
    draw_tree(canvas, x, y, size, PICK(leaves, hardiness), clamp(5 * rise, -3, 2));
    grow_tree(canvas, x, y, size, PICK(leaves, hardiness),
              ground_level(height) + 3 + (int)(2 * kind));
}

/* Each cell of a world-wide grid may hold a tree, so neighbouring chunks agree on those they share.
 */
static void paint_trees(struct canvas *canvas)
{
    struct area reach = {-MARGIN, -MARGIN, CHUNK_SIDE + MARGIN, CHUNK_SIDE + MARGIN};
    int first_column = (canvas->west - MARGIN) / TREE_SPACING - 1;
    int first_row = (canvas->south - MARGIN) / TREE_SPACING - 1;
    int cells = area_width(reach) / TREE_SPACING + 3;
    for (int row = first_row; row < first_row + cells; row++)
        for (int column = first_column; column < first_column + cells; column++) {
            int x = column * TREE_SPACING + (int)(4 * noise_white(column, row, 16)) - canvas->west;
            int y = row * TREE_SPACING + (int)(4 * noise_white(column, row, 17)) - canvas->south;
            if (x >= reach.west && x < reach.east && y >= reach.south && y < reach.north)
                consider_tree(canvas, x, y);
        }
}

/* Sunlight is warm and shadow cool, so red responds the most and blue the least. */
static pixel illuminate(struct paint paint)
{
    int steps = (int)(clamp(paint.light, -7, 4) + 7.5F) - 7;
    int red = (int)(paint.color >> 16) * (200 + 11 * steps) / 200;
    int green = (int)(paint.color >> 8 & 255) * (100 + 5 * steps) / 100;
    int blue = (int)(paint.color & 255) * (200 + 8 * steps) / 200;
    return pixel_rgb(red > 255 ? 255 : red, green > 255 ? 255 : green, blue > 255 ? 255 : blue);
}

uint32_t landscape_building_days(int32_t chunk_x, int32_t chunk_y)
{
    /* Building fells trees, whose crowns reach into the neighbouring chunks. */
    int west = chunk_x * CHUNK_SIDE, south = chunk_y * CHUNK_SIDE;
    return towns_building_days((struct area){
        west - MARGIN, south - MARGIN, west + CHUNK_SIDE + MARGIN, south + CHUNK_SIDE + MARGIN});
}

void landscape_fill(struct chunk *chunk, struct geometry *geometry, int day)
{
    struct canvas canvas = {
        .west = chunk->x * CHUNK_SIDE, .south = chunk->y * CHUNK_SIDE, .day = day};
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
            canvas.samples[row][column] =
                land_survey((float)(canvas.west - MARGIN + column * SAMPLE_STEP),
                            (float)(canvas.south - MARGIN + row * SAMPLE_STEP));
    paint_ground(&canvas);
    paint_trees(&canvas);
    for (int i = 0; i < CHUNK_PIXELS; i++)
        chunk->pixels[i] = illuminate(canvas.paint[i / CHUNK_SIDE + 1][i % CHUNK_SIDE + 1]);
    plots_build(&canvas.plots[0][0], geometry);
}
