#include "core/source/7dtd/raster.h"

#include "core/base/memory.h"

struct raster {
    struct png_reader *reader;
    struct png_size size;
    struct area world;
    int32_t row; /* the row of the file that `blocks` holds */
    uint32_t *blocks;
};

struct raster *raster_open(const char *path, struct area world, struct fault *err)
{
    struct png_size size;
    struct png_reader *reader = png_check(path, err) ? png_reader_open(path, &size, err) : NULL;
    if (!reader)
        return NULL;
    struct raster *raster = NEW(struct raster);
    *raster =
        (struct raster){reader, size, world, -1, allocate(area_width(world) * sizeof(uint32_t))};
    return raster;
}

void raster_close(struct raster *raster)
{
    if (!raster)
        return;
    png_reader_close(raster->reader);
    free(raster->blocks);
    free(raster);
}

const uint32_t *raster_row(struct raster *raster, int32_t y, struct fault *err)
{
    int32_t width = area_width(raster->world);
    int32_t row = (raster->world.north - 1 - y) * raster->size.height / area_height(raster->world);
    if (row == raster->row)
        return raster->blocks;
    const uint32_t *values = png_reader_row(raster->reader, row, err);
    if (!values || raster->size.width == width)
        return values;
    for (int32_t x = 0; x < width; x++)
        raster->blocks[x] = values[x * raster->size.width / width];
    raster->row = row;
    return raster->blocks;
}
