#include "server/generator/tile_png.h"

#include "core/image/png_reader.h"

#include <sys/param.h>

/* A PNG without a border lends its edge as one. */
static bool read_rows(struct png_reader *reader, int side, struct image image, struct fault *err)
{
    int missing = (BORDERED_SIDE - side) / 2;
    for (int y = 0; y < BORDERED_SIDE; y++) {
        const uint32_t *row = png_reader_row(reader, MIN(MAX(y - missing, 0), side - 1), err);
        if (!row)
            return false;
        pixel *out = image_at(image, image.area.west, image.area.north - 1 - y);
        for (int x = 0; x < BORDERED_SIDE; x++) {
            pixel color = row[MIN(MAX(x - missing, 0), side - 1)];
            out[x] = pixel_alpha(color) ? color : 0;
        }
    }
    return true;
}

static bool decode(const void *png, size_t bytes, struct image image, struct fault *err)
{
    if (bytes < strlen(PNG_SIGNATURE) || memcmp(png, PNG_SIGNATURE, strlen(PNG_SIGNATURE)) != 0)
        return fail(err, FAULT_DAMAGED, "the reply is not a PNG");
    struct png_size size;
    struct png_reader *reader = png_reader_open_bytes("the reply", png, bytes, &size, err);
    if (!reader)
        return false;
    bool fits =
        size.width == size.height && (size.width == TILE_SIDE || size.width == BORDERED_SIDE);
    bool ok =
        fits ? read_rows(reader, size.width, image, err)
             : fail(err, FAULT_INVALID,
                    "the reply has the wrong size: it is %dx%d, but a tile is %dx%d, or "
                    "%dx%d with its border",
                    size.width, size.height, TILE_SIDE, TILE_SIDE, BORDERED_SIDE, BORDERED_SIDE);
    png_reader_close(reader);
    return ok;
}

struct picture *tile_png_read(struct painter *painter, const struct season *season,
                              struct tile_id tile, struct area bounds, const struct buffer *png,
                              struct fault *err)
{
    struct window window = tile_window(tile, TILE_BORDER);
    struct image image = image_blank(&painter->canvas, window.area);
    if (png && !decode(png->bytes, png->size, image, err))
        return NULL;
    image_keep_only(image, area_cells(bounds, tile.level));
    return picture_new(painter, season, window, image);
}

struct image tile_png_decode(const struct picture *picture, struct buffer *pixels)
{
    struct image image = image_blank(pixels, picture->window.area);
    struct fault impossible; /* The bytes are from our own encoder. */
    decode(picture->bytes, picture->size, image, &impossible);
    return image;
}
