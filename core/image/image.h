/* An image is a rectangle of pixels with a position. Rows run from south to north. */
#pragma once

#include "core/base/memory.h"
#include "core/image/pixel.h"

/* An image does not own its pixels. */
struct image {
    struct area area;
    pixel *pixels;
    size_t stride; /* pixels from one row to the next */
};

static inline pixel *image_at(struct image image, int32_t x, int32_t y)
{
    return image.pixels + (size_t)(y - image.area.south) * image.stride + (x - image.area.west);
}

/* Returns a view of `area`, which must lie inside the image. */
static inline struct image image_crop(struct image image, struct area area)
{
    return (struct image){area, image_at(image, area.west, area.south), image.stride};
}

static inline struct image chunk_image(struct chunk *chunk)
{
    return (struct image){area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT), chunk->pixels, CHUNK_SIDE};
}

/* Gives a transparent image that lies in the buffer. */
struct image image_blank(struct buffer *buffer, struct area area);
bool image_is_blank(struct image image);
void image_erase(struct image image);
/* Erases what lies outside the area. */
void image_keep_only(struct image image, struct area area);
/* Both functions below act where the images overlap. */
void image_copy(struct image target, struct image source);
void image_lay_over(struct image target, struct image top);
