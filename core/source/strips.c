#include "core/source/strips.h"

#include "core/image/image.h"

#include <sys/param.h>

/* A strip is as high as a stored page, so that each page is written once. */
enum {
    STRIP_SHIFT = 6,
    STRIP_ROWS = 1 << STRIP_SHIFT,
    PATCH_WIDTH = PATCH_CHUNKS * CHUNK_PIXELS / STRIP_ROWS
};

static bool send_piece(struct sink *sink, const struct name *layer, struct image strip,
                       struct area piece, struct fault *err)
{
    struct patch patch = {.layer = *layer};
    struct area chunks = area_cells(piece, CHUNK_SHIFT);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++) {
            struct image chunk = chunk_image(patch_add(&patch, x, y));
            if (!area_contains(strip.area, chunk.area))
                image_erase(chunk);
            image_copy(chunk, strip);
        }
    return sink->take(sink, &patch, err);
}

static bool send_strip(struct sink *sink, const struct name *layer, struct image strip,
                       struct fault *err)
{
    struct area wanted = area_intersect(strip.area, sink->area),
                piece = area_align(wanted, STRIP_SHIFT);
    for (; piece.west < wanted.east; piece.west = piece.east) {
        piece.east = piece.west + PATCH_WIDTH;
        if (!send_piece(sink, layer, strip, area_intersect(piece, wanted), err))
            return false;
    }
    return true;
}

bool strips_read(struct sink *sink, const struct name *layer, struct area area, row_maker *make,
                 void *context, struct fault *err)
{
    struct area wanted = area_intersect(area, sink->area);
    size_t width = area_width(area);
    struct image strip = {area, allocate(width * STRIP_ROWS * sizeof(pixel)), width};
    bool ok = true;
    for (int32_t north = wanted.north; ok && north > wanted.south; north = strip.area.south) {
        strip.area.north = north;
        strip.area.south = MAX(((north - 1) >> STRIP_SHIFT) * STRIP_ROWS, wanted.south);
        for (int32_t y = north - 1; ok && y >= strip.area.south; y--)
            ok = make(context, y, image_at(strip, area.west, y), err);
        sink->progress = (double)(wanted.north - north) / area_height(wanted);
        ok = ok && send_strip(sink, layer, strip, err);
    }
    free(strip.pixels);
    return ok;
}
