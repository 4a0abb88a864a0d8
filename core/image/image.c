#include "core/image/image.h"

#include <string.h>

struct image image_blank(struct buffer *buffer, struct area area)
{
    size_t width = area_width(area), bytes = width * area_height(area) * sizeof(pixel);
    return (struct image){area, memset(buffer_reserve(buffer, bytes), 0, bytes), width};
}

bool image_is_blank(struct image image)
{
    size_t width = area_width(image.area);
    for (int32_t y = image.area.south; width && y < image.area.north; y++) {
        const pixel *row = image_at(image, image.area.west, y);
        /* A row that equals itself shifted is of one colour, and memcmp() is quicker than a loop.
         */
        if (*row || memcmp(row, row + 1, (width - 1) * sizeof *row) != 0)
            return false;
    }
    return true;
}

void image_erase(struct image image)
{
    for (int32_t y = image.area.south; y < image.area.north; y++)
        memset(image_at(image, image.area.west, y), 0, area_width(image.area) * sizeof(pixel));
}

void image_keep_only(struct image image, struct area area)
{
    struct area all = image.area, kept = area_intersect(all, area);
    if (area_is_empty(kept)) {
        image_erase(image);
        return;
    }
    const struct area sides[] = {{all.west, all.south, all.east, kept.south},
                                 {all.west, kept.north, all.east, all.north},
                                 {all.west, kept.south, kept.west, kept.north},
                                 {kept.east, kept.south, all.east, kept.north}};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++)
        if (!area_is_empty(sides[i]))
            image_erase(image_crop(image, sides[i]));
}

void image_copy(struct image target, struct image source)
{
    struct area shared = area_intersect(target.area, source.area);
    for (int32_t y = shared.south; y < shared.north; y++)
        memcpy(image_at(target, shared.west, y), image_at(source, shared.west, y),
               area_width(shared) * sizeof(pixel));
}

void image_lay_over(struct image target, struct image top)
{
    struct area shared = area_intersect(target.area, top.area);
    for (int32_t y = shared.south; y < shared.north; y++) {
        pixel *below = image_at(target, shared.west, y);
        const pixel *above = image_at(top, shared.west, y);
        for (int32_t x = 0; x < area_width(shared); x++)
            if (above[x])
                below[x] = pixel_alpha(above[x]) == 255 ? above[x] : pixel_over(above[x], below[x]);
    }
}
