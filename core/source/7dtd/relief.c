#include "core/source/7dtd/relief.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <math.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STEPS_PER_BLOCK = 256,
    STRIP_SHIFT = 9,
    STRIP_WIDTH = 1 << STRIP_SHIFT,
    STRIPS = STRIP_WIDTH / CHUNK_SIDE
};

/* A strip is the cells under one row of a region's chunks, which patches keep together. */
struct strip {
    struct area area;
    uint16_t cells[CHUNK_SIDE][STRIP_WIDTH + 1];
};

struct relief {
    char *path;
    int file;
    struct area world;
    int32_t scale, columns, rows;
    uint16_t *heights; /* three rows: south, middle, north */
    uint8_t *shades;
    struct strip *strips[STRIPS];
};

static bool measure(struct relief *relief, int scale, struct fault *err)
{
    struct stat status;
    if (relief->file < 0 || fstat(relief->file, &status) != 0)
        return fail_errno(err, "open", relief->path);
    int32_t width = area_width(relief->world), height = area_height(relief->world);
    long long full = 2LL * width * height;
    relief->scale = status.st_size == full ? 1 : scale;
    relief->columns = width / relief->scale;
    relief->rows = height / relief->scale;
    long long needed = 2LL * relief->columns * relief->rows;
    return status.st_size == needed ||
           fail(err, FAULT_DAMAGED, "%s has %lld bytes, but a world of %dx%d blocks needs %lld",
                relief->path, (long long)status.st_size, width, height, needed);
}

struct relief *relief_open(const char *path, struct area world, int scale, struct fault *err)
{
    struct relief *relief = NEW(struct relief);
    relief->path = text_copy(path);
    relief->world = world;
    relief->file = open(path, O_RDONLY | O_CLOEXEC);
    if (!measure(relief, scale, err)) {
        relief_close(relief);
        return NULL;
    }
    relief->heights = allocate(3 * sizeof *relief->heights * relief->columns);
    relief->shades = allocate(area_width(world));
    return relief;
}

void relief_close(struct relief *relief)
{
    if (!relief)
        return;
    if (relief->file >= 0)
        close(relief->file);
    for (int i = 0; i < STRIPS; i++)
        free(relief->strips[i]);
    free(relief->heights);
    free(relief->shades);
    free(relief->path);
    free(relief);
}

/* A row past the world's edge repeats the heights of the edge. */
static bool read_cells(const struct relief *relief, int32_t row, int32_t first, int32_t count,
                       uint16_t *heights, struct fault *err)
{
    ssize_t size = (ssize_t)sizeof *heights * count;
    off_t cell = (off_t)relief->columns * MAX(0, MIN(row, relief->rows - 1)) + first;
    ssize_t got = pread(relief->file, heights, size, cell * (off_t)sizeof *heights);
    if (got < 0)
        return fail_errno(err, "read", relief->path);
    return got == size || fail(err, FAULT_DAMAGED, "%s is cut short", relief->path);
}

static bool read_heights(const struct relief *relief, int32_t row, uint16_t *heights,
                         struct fault *err)
{
    return read_cells(relief, row, 0, relief->columns, heights, err);
}

/* Slopes are rises per block. The sun stands in the north-east, as on the game's own map. */
static uint8_t shade_of(float eastward, float northward)
{
    float light = (1 - 0.75F * eastward - 0.55F * northward) /
                  sqrtf(1 + eastward * eastward + northward * northward);
    int shade = (int)(SHADE_FLAT + 0.5F + (light - 1) * (light > 1 ? 30 : 17));
    return (uint8_t)MAX(0, MIN(shade, SHADES - 1));
}

const uint8_t *relief_row(struct relief *relief, int32_t y, struct fault *err)
{
    int32_t row = (y - relief->world.south) / relief->scale, columns = relief->columns;
    uint16_t *south = relief->heights, *middle = south + columns, *north = middle + columns;
    if (!read_heights(relief, row - 1, south, err) || !read_heights(relief, row, middle, err) ||
        !read_heights(relief, row + 1, north, err))
        return NULL;
    float per_step = 1.0F / (float)(2 * STEPS_PER_BLOCK * relief->scale);
    uint8_t *shades = relief->shades;
    for (int32_t x = 0; x < columns; x++) {
        int eastward = middle[MIN(x + 1, columns - 1)] - middle[MAX(x - 1, 0)];
        uint8_t shade =
            shade_of((float)eastward * per_step, (float)(north[x] - south[x]) * per_step);
        for (int32_t i = 0; i < relief->scale; i++)
            *shades++ = shade;
    }
    return relief->shades;
}

static int32_t column_of(const struct relief *relief, int32_t x)
{
    return relief->scale == 1 ? x - relief->world.west : (x - relief->world.west) / relief->scale;
}

/* `part` is the part of a chunk that lies in the world. */
static const struct strip *find_strip(struct relief *relief, struct area part, struct fault *err)
{
    struct strip **slot = &relief->strips[part.south >> CHUNK_SHIFT & (STRIPS - 1)];
    if (*slot && area_contains((*slot)->area, part))
        return *slot;
    struct strip *strip = *slot = *slot ? *slot : allocate(sizeof *strip);
    struct area area = area_intersect(area_align(part, STRIP_SHIFT), relief->world);
    strip->area = (struct area){area.west, part.south, area.east, part.north};
    int32_t first = column_of(relief, area.west),
            count = column_of(relief, area.east - 1) + 1 - first;
    for (int32_t y = part.south; y < part.north; y++)
        if (!read_cells(relief, (y - relief->world.south) / relief->scale, first, count,
                        strip->cells[y - part.south], err))
            return NULL;
    return strip;
}

bool relief_add_heights(struct relief *relief, struct patch *patch, struct fault *err)
{
    if (patch->chunks.count)
        patch_add_geometry(patch);
    for (size_t i = 0; i < patch->chunks.count; i++) {
        struct image heights = chunk_image(&patch->chunks.items[i]);
        heights.pixels = patch->geometries.items[i].heights;
        struct area part = area_intersect(heights.area, relief->world);
        if (area_is_empty(part))
            continue;
        const struct strip *strip = find_strip(relief, part, err);
        if (!strip)
            return false;
        int32_t first = column_of(relief, strip->area.west);
        for (int32_t y = part.south; y < part.north; y++)
            for (int32_t x = part.west; x < part.east; x++)
                *image_at(heights, x, y) =
                    height_of_code(HEIGHT_OFFSET * HEIGHT_STEPS +
                                   strip->cells[y - part.south][column_of(relief, x) - first]);
    }
    return true;
}
