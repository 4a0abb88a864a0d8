/* Chunks to write, and pictures to look at. */
#pragma once

#include "core/image/image.h"
#include "tests/support/files.h"

#define RGBA(r, g, b, a) ((pixel)(r) | (pixel)(g) << 8 | (pixel)(b) << 16 | (pixel)(a) << 24)
#define RGB(r, g, b) RGBA(r, g, b, 255)

/* All but FOG survive rgb555. */
#define FOG RGBA(0, 0, 0, 0)
#define BLACK RGB(0, 0, 0)
#define WHITE RGB(255, 255, 255)
#define RED RGB(255, 0, 0)
#define GREEN RGB(0, 255, 0)
#define BLUE RGB(0, 0, 255)

struct chunks {
    const struct chunk *items;
    size_t count;
};

#define CHUNKS(...)                                                                                \
    ((struct chunks){(const struct chunk[]){__VA_ARGS__},                                          \
                     sizeof((const struct chunk[]){__VA_ARGS__}) / sizeof(struct chunk)})

#define NO_CHUNKS ((struct chunks){0})

struct chunk plain(int32_t x, int32_t y, pixel color);
/* Random colours that survive rgb555. They depend on the position and the seed. */
struct chunk speckled(int32_t x, int32_t y, uint64_t seed);
/* A speckled chunk in each cell of `cells`. */
struct chunks speckled_block(struct area cells, uint64_t seed);

struct bytes rgba_body(struct chunk chunk);
struct bytes rgb555_body(struct chunk chunk);

/* Transparent. */
struct image blank_image(struct area area);
/* By libpng, with its south-west corner at (west, south). */
struct image decode_png(struct bytes png, int32_t west, int32_t south);

/* These take the coordinates of the image's own level. */
pixel color_at(struct image image, int32_t x, int32_t y);
size_t count_visible(struct image image);
void expect_size(struct image image, int width, int height);
void expect_area(struct area actual, struct area expected);
/* Every pixel that the two share, of which there must be some. */
void expect_agreement(struct image actual, struct image expected, const char *what);
void expect_same_image(struct image actual, struct image expected, const char *what);

#define expect_color(image, x, y, color)                                                           \
    do {                                                                                           \
        pixel actual_ = color_at(image, x, y), expected_ = (color);                                \
        expect(actual_ == expected_, "pixel %d,%d is %s, not %s", x, y, color_name(actual_),       \
               color_name(expected_));                                                             \
    } while (0)

const char *color_name(pixel color);
