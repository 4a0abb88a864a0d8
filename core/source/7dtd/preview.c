/* The preview shows the whole world as a player would find it, less its buildings and trees. */
#include "core/source/7dtd/lakes.h"
#include "core/source/7dtd/raster.h"
#include "core/source/7dtd/relief.h"
#include "core/source/7dtd/world.h"
#include "core/source/drawing.h"
#include "core/source/strips.h"

#include <limits.h>
#include <sys/param.h>

enum ground {
    FOREST,
    BURNT_FOREST,
    DESERT,
    SNOW,
    WASTELAND,
    BIOMES,
    ASPHALT = BIOMES,
    GRAVEL,
    WATER,
    GROUNDS
};

static const uint8_t biome_keys[BIOMES][3] = {
    [FOREST] = {0, 64, 0},    [BURNT_FOREST] = {186, 0, 255}, [DESERT] = {255, 228, 119},
    [SNOW] = {255, 255, 255}, [WASTELAND] = {255, 168, 0},
};

/* Flat ground has these colours in explored chunks. */
static const uint8_t ground_colors[GROUNDS][3] = {
    [FOREST] = {32, 82, 41},    [BURNT_FOREST] = {57, 57, 49}, [DESERT] = {255, 222, 156},
    [SNOW] = {230, 230, 255},   [WASTELAND] = {148, 148, 65},  [ASPHALT] = {205, 180, 131},
    [GRAVEL] = {156, 139, 123}, [WATER] = {0, 106, 148},
};

struct preview {
    struct sink sink; /* passes patches on */
    struct sink *outer;
    bool is_flawed; /* a file is there but cannot be used */
    bool is_flat;
    struct area world;
    char *water_path;
    struct raster *biomes, *roads, *water;
    struct relief *relief;
    pixel palette[GROUNDS][SHADES];
};

static unsigned lit(unsigned channel, int shade)
{
    return MIN(255, (int)channel * (100 + 3 * (shade - SHADE_FLAT)) / 100);
}

static void mix_palette(struct preview *preview)
{
    for (int ground = 0; ground < GROUNDS; ground++)
        for (int i = 0; i < SHADES; i++) {
            const uint8_t *color = ground_colors[ground];
            int shade = ground == WATER ? SHADE_FLAT : i;
            preview->palette[ground][i] =
                pixel_rgb(lit(color[0], shade), lit(color[1], shade), lit(color[2], shade));
        }
}

/* The nearest key colour wins, since painted maps have soft edges and near misses. */
static enum ground biome_of(uint32_t value)
{
    enum ground nearest = FOREST;
    int least = INT_MAX;
    for (enum ground biome = 0; biome < BIOMES; biome++) {
        int distance = 0;
        for (int i = 0; i < 3; i++)
            distance += abs((int)pixel_channel(value, i) - biome_keys[biome][i]);
        if (distance < least) {
            nearest = biome;
            least = distance;
        }
    }
    return nearest;
}

/* Roads lie over water, as bridges do. */
static enum ground ground_of(enum ground biome, uint32_t road, uint32_t water)
{
    if (is_marked(road, 0))
        return ASPHALT;
    if (is_marked(road, 1))
        return GRAVEL;
    return pixel_channel(water, 2) ? WATER : biome;
}

static bool make_row(void *context, int32_t y, pixel *row, struct fault *err)
{
    const struct preview *preview = context;
    const uint32_t *biomes = NULL, *roads = NULL, *water = NULL;
    const uint8_t *shades = NULL;
    if ((preview->biomes && !(biomes = raster_row(preview->biomes, y, err))) ||
        (preview->roads && !(roads = raster_row(preview->roads, y, err))) ||
        (preview->water && !(water = raster_row(preview->water, y, err))) ||
        (preview->relief && !(shades = relief_row(preview->relief, y, err))))
        return false;
    enum ground biome = FOREST;
    for (int32_t x = 0, width = area_width(preview->world); x < width; x++) {
        if (biomes && (x == 0 || biomes[x] != biomes[x - 1]))
            biome = biome_of(biomes[x]);
        enum ground ground = ground_of(biome, roads ? roads[x] : 0, water ? water[x] : 0);
        row[x] = preview->palette[ground][shades ? shades[x] : SHADE_FLAT];
    }
    return true;
}

/* A file that cannot be used may be half written. What was drawn with it stays, and only bare
 * ground is drawn without it. */
static bool pass_on(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct preview *preview = CONTAINER(sink, struct preview, sink);
    patch->only_fills = preview->is_flawed;
    patch->sets_geometry = true;
    preview->outer->progress = sink->progress;
    bool has_heights = preview->relief && !preview->is_flat;
    if (has_heights && !relief_add_heights(preview->relief, patch, err)) {
        patch_clear(patch);
        return false;
    }
    if (has_heights && preview->water && preview->water_path)
        lakes_fill(preview->water_path, preview->world, patch, preview->outer);
    return preview->outer->take(preview->outer, patch, err);
}

static void note_flaw(struct preview *preview, const struct fault *flaw)
{
    preview->is_flawed = true;
    sink_warn(preview->outer, "%s", flaw->message);
}

static struct raster *open_raster(struct preview *preview, const struct part *part,
                                  enum world_file file)
{
    struct fault flaw;
    char *path = world_file_find(part->path, file);
    struct raster *raster = path ? raster_open(path, part->area, &flaw) : NULL;
    if (path && !raster)
        note_flaw(preview, &flaw);
    free(path);
    return raster;
}

static struct relief *open_relief(struct preview *preview, const struct part *part)
{
    struct fault flaw;
    char *path = world_file_find(part->path, WORLD_HEIGHTS);
    char *packed = path ? NULL : world_file_find(part->path, WORLD_PACKED_HEIGHTS);
    struct relief *relief = path ? relief_open(path, part->area, part->role, &flaw) : NULL;
    if (path && !relief)
        note_flaw(preview, &flaw);
    if (packed)
        sink_warn(preview->outer,
                  "%s is packed; unpack it with gunzip to get hill shading and heights", packed);
    free(path);
    free(packed);
    return relief;
}

bool preview_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err)
{
    struct preview preview = {.sink = {.area = sink->area, .take = pass_on},
                              .outer = sink,
                              .is_flat = option_is_on(source->options, &flat_option),
                              .world = part->area,
                              .water_path = world_file_find(part->path, WORLD_WATER)};
    mix_palette(&preview);
    preview.biomes = open_raster(&preview, part, WORLD_BIOMES);
    preview.roads = open_raster(&preview, part, WORLD_ROADS);
    preview.water = open_raster(&preview, part, WORLD_WATER);
    preview.relief = open_relief(&preview, part);
    bool ok = strips_read(&preview.sink, &part->layer, part->area, make_row, &preview, err);
    raster_close(preview.biomes);
    raster_close(preview.roads);
    raster_close(preview.water);
    relief_close(preview.relief);
    free(preview.water_path);
    return ok;
}
