#include "tests/support/pictures.h"

#include <png.h>

struct chunk plain(int32_t x, int32_t y, pixel color)
{
    struct chunk chunk = {.x = x, .y = y};
    for (int i = 0; i < CHUNK_PIXELS; i++)
        chunk.pixels[i] = color;
    return chunk;
}

struct chunk speckled(int32_t x, int32_t y, uint64_t seed)
{
    struct chunk chunk = {.x = x, .y = y};
    seed = (seed * 1000003 + (uint32_t)x) * 1000003 + (uint32_t)y;
    for (int i = 0; i < CHUNK_PIXELS; i++) {
        uint32_t bits = random_below(&seed, 1 << 15);
        chunk.pixels[i] =
            RGB((bits >> 10) * 255 / 31, (bits >> 5 & 31) * 255 / 31, (bits & 31) * 255 / 31);
    }
    return chunk;
}

struct chunks speckled_block(struct area cells, uint64_t seed)
{
    struct chunk *items = scratch(sizeof *items * area_width(cells) * area_height(cells));
    size_t count = 0;
    for (int32_t y = cells.south; y < cells.north; y++)
        for (int32_t x = cells.west; x < cells.east; x++)
            items[count++] = speckled(x, y, seed);
    return (struct chunks){items, count};
}

struct bytes rgba_body(struct chunk chunk)
{
    size_t size = sizeof chunk.pixels;
    return (struct bytes){memcpy(scratch(size), chunk.pixels, size), size};
}

struct bytes rgb555_body(struct chunk chunk)
{
    uint16_t *values = scratch(CHUNK_PIXELS * sizeof *values);
    for (int i = 0; i < CHUNK_PIXELS; i++)
        for (int channel = 0; channel < 3; channel++)
            values[i] = values[i] << 5 | pixel_channel(chunk.pixels[i], channel) >> 3;
    return (struct bytes){(char *)values, CHUNK_PIXELS * sizeof *values};
}

struct image blank_image(struct area area)
{
    size_t width = area_width(area);
    return (struct image){area, scratch(sizeof(pixel) * width * area_height(area)), width};
}

struct image decode_png(struct bytes png, int32_t west, int32_t south)
{
    png_image reader = {.version = PNG_IMAGE_VERSION};
    expect(png_image_begin_read_from_memory(&reader, png.data, png.size), "no PNG: %s",
           reader.message);
    reader.format = PNG_FORMAT_RGBA;
    struct image image = blank_image(
        (struct area){west, south, west + (int32_t)reader.width, south + (int32_t)reader.height});
    png_int_32 bottom_up = -(png_int_32)PNG_IMAGE_ROW_STRIDE(reader);
    png_image_finish_read(&reader, NULL, image.pixels, bottom_up, NULL);
    expect(!reader.warning_or_error, "a bad PNG: %s", reader.message);
    return image;
}

static const char *area_name(struct area area)
{
    return text("%d,%d,%d,%d", area.west, area.south, area.east, area.north);
}

const char *color_name(pixel color)
{
    return text("rgba(%u,%u,%u,%u)", pixel_channel(color, 0), pixel_channel(color, 1),
                pixel_channel(color, 2), pixel_alpha(color));
}

pixel color_at(struct image image, int32_t x, int32_t y)
{
    expect(area_contains(image.area, (struct area){x, y, x + 1, y + 1}), "%d,%d is outside %s", x,
           y, area_name(image.area));
    return *image_at(image, x, y);
}

size_t count_visible(struct image image)
{
    size_t count = 0;
    for (int32_t y = image.area.south; y < image.area.north; y++)
        for (int32_t x = image.area.west; x < image.area.east; x++)
            count += *image_at(image, x, y) != FOG;
    return count;
}

void expect_size(struct image image, int width, int height)
{
    expect(area_width(image.area) == width && area_height(image.area) == height,
           "the picture is %dx%d, not %dx%d", area_width(image.area), area_height(image.area),
           width, height);
}

void expect_area(struct area actual, struct area expected)
{
    expect(memcmp(&actual, &expected, sizeof actual) == 0, "the area is %s, not %s",
           area_name(actual), area_name(expected));
}

void expect_agreement(struct image actual, struct image expected, const char *what)
{
    struct area shared = area_intersect(actual.area, expected.area);
    expect(!area_is_empty(shared), "%s: the pictures share no pixel", what);
    for (int32_t y = shared.south; y < shared.north; y++) {
        const pixel *a = image_at(actual, shared.west, y), *b = image_at(expected, shared.west, y);
        if (memcmp(a, b, area_width(shared) * sizeof *a) == 0)
            continue;
        for (int32_t x = shared.west; x < shared.east; x++, a++, b++)
            expect(*a == *b, "%s: pixel %d,%d is %s, not %s", what, x, y, color_name(*a),
                   color_name(*b));
    }
}

void expect_same_image(struct image actual, struct image expected, const char *what)
{
    expect_area(actual.area, expected.area);
    expect_agreement(actual, expected, what);
}
