#include "core/source/7dtd/lakes.h"

#include "core/base/text.h"
#include "core/source/7dtd/raster.h"

#include <pthread.h>

/* A PNG is read only from its start, which takes seconds, and a save changes every minute. So each
 * file's levels stay in memory. */
struct lakes {
    char *path;
    int64_t stamp;
    struct area world;
    size_t count;
    uint8_t *
        *squares; /* They have a chunk's size and count from the south-west. Dry ones are NULL. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct lakes) known;

static size_t squares_in(int32_t blocks)
{
    return (size_t)(blocks + CHUNK_SIDE - 1) / CHUNK_SIDE;
}

/* x and y count from the world's south-west corner, here and below. */
static uint8_t **square_at(const struct lakes *lakes, int32_t x, int32_t y)
{
    return &lakes->squares[y / CHUNK_SIDE * squares_in(area_width(lakes->world)) + x / CHUNK_SIDE];
}

static int place_of(int32_t x, int32_t y)
{
    return y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE;
}

static void note_row(struct lakes *lakes, int32_t y, const uint32_t *row)
{
    for (int32_t x = 0, width = area_width(lakes->world); x < width; x++) {
        if (!pixel_channel(row[x], 2))
            continue;
        uint8_t **square = square_at(lakes, x, y);
        if (!*square)
            *square = must(calloc(CHUNK_PIXELS, 1));
        (*square)[place_of(x, y)] = pixel_channel(row[x], 2);
    }
}

static bool read_levels(struct lakes *lakes, struct area world, struct fault *err)
{
    for (size_t i = 0; i < lakes->count; i++)
        free(lakes->squares[i]);
    free(lakes->squares);
    lakes->world = world;
    lakes->count = squares_in(area_width(world)) * squares_in(area_height(world));
    lakes->squares = must(calloc(lakes->count, sizeof *lakes->squares));
    struct raster *raster = raster_open(lakes->path, world, err);
    bool ok = raster;
    for (int32_t y = world.north - 1; ok && y >= world.south; y--) {
        const uint32_t *row = raster_row(raster, y, err);
        ok = row;
        if (ok)
            note_row(lakes, y - world.south, row);
    }
    raster_close(raster);
    return ok;
}

static struct lakes *find_lakes(const char *path)
{
    list_each (lakes, &known)
        if (strcmp(lakes->path, path) == 0)
            return lakes;
    struct lakes *lakes = list_add(&known);
    *lakes = (struct lakes){.path = text_copy(path)};
    return lakes;
}

static uint32_t whole_units(pixel height)
{
    return pixel_channel(height, 0) << 8 | pixel_channel(height, 1);
}

static void fill_chunk(const struct lakes *lakes, struct image heights)
{
    struct area world = lakes->world, part = area_intersect(heights.area, world);
    for (int32_t y = part.south; y < part.north; y++)
        for (int32_t x = part.west; x < part.east; x++) {
            const uint8_t *square = *square_at(lakes, x - world.west, y - world.south);
            if (!square)
                continue;
            pixel surface = height_of_whole(square[place_of(x - world.west, y - world.south)]),
                  *height = image_at(heights, x, y);
            if (whole_units(surface) > whole_units(*height))
                *height = surface;
        }
}

void lakes_fill(const char *path, struct area world, struct patch *patch, struct sink *sink)
{
    struct stat status;
    struct fault flaw;
    int64_t stamp =
        stamp_mix(stat(path, &status) == 0 ? file_stamp(&status) : 0, &world, sizeof world);
    pthread_mutex_lock(&lock);
    struct lakes *lakes = find_lakes(path);
    bool ok = (lakes->count && lakes->stamp == stamp) || read_levels(lakes, world, &flaw);
    lakes->stamp = stamp;
    for (size_t i = 0; i < patch->chunks.count; i++) {
        struct image heights = chunk_image(&patch->chunks.items[i]);
        heights.pixels = patch->geometries.items[i].heights;
        fill_chunk(lakes, heights);
    }
    pthread_mutex_unlock(&lock);
    if (!ok)
        sink_warn(sink, "lakes show their beds when tilted: %s", flaw.message);
}
