/* The pyramid never loses land, so the search goes down from its top, through the squares that
 * are not blank. It ends where a pixel is a chunk, or sooner if the squares become too many. */
#include "core/tiles/clusters.h"

#include "core/geo/masking.h"

#include <sys/param.h>

enum {
    SQUARE_SHIFT = 6,
    SQUARES_MAX = 128,
    /* Land that fills a smaller share of a square view is hard to see. */
    SPARSE_SHARE = 256,
    /* Lands are one cluster if the gap is less than this many widths of the larger. */
    GAP_WIDTHS = 2,
};

struct land {
    struct area area;
    int64_t pixels;
};

typedef LIST(struct land) land_list;

static int32_t longer_side(struct area area)
{
    return MAX(area_width(area), area_height(area));
}

static struct land measure(struct image image, int level)
{
    struct land land = {0};
    for (int32_t y = image.area.south; y < image.area.north; y++)
        for (int32_t x = image.area.west; x < image.area.east; x++)
            if (*image_at(image, x, y)) {
                land.area = area_unite(land.area, area_of_cell(x, y, level));
                land.pixels++;
            }
    return land;
}

/* Adds the squares of a level that the area touches, in that level's pixels. */
static void add_squares(area_list *squares, struct area area, int level)
{
    struct area cells = area_cells(area, level + SQUARE_SHIFT);
    for (int32_t y = cells.south; y < cells.north; y++)
        for (int32_t x = cells.west; x < cells.east; x++)
            *list_add(squares) = area_of_cell(x, y, SQUARE_SHIFT);
}

/* Gives the land of each square that has any, at the finest level that the search reaches. */
static land_list survey(struct painter *painter, const struct season *season,
                        const struct scene *scene, struct area bounds)
{
    land_list lands = {0};
    area_list squares = {0};
    *list_add(&lands) = (struct land){bounds, 0};
    int level = MAX(window_fit(bounds, 0, 1 << SQUARE_SHIFT).level, CHUNK_SHIFT);
    for (; level >= CHUNK_SHIFT; level--) {
        squares.count = 0;
        list_each (land, &lands)
            add_squares(&squares, land->area, level);
        if (squares.count > SQUARES_MAX)
            break;
        lands.count = 0;
        list_each (square, &squares) {
            struct image image = paint(painter, season, scene, (struct window){level, *square});
            struct land land = measure(image, level);
            if (land.pixels)
                *list_add(&lands) = land;
        }
    }
    free(squares.items);
    return lands;
}

static bool are_near(struct area a, struct area b)
{
    return areas_overlap(area_grow(a, GAP_WIDTHS * MAX(longer_side(a), longer_side(b))), b);
}

/* Returns whether it found two lands to merge. */
static bool merge_two(land_list *lands)
{
    list_each (land, lands)
        for (struct land *other = land + 1; other < lands->items + lands->count; other++)
            if (are_near(land->area, other->area)) {
                land->area = area_unite(land->area, other->area);
                land->pixels += other->pixels;
                *other = lands->items[--lands->count];
                return true;
            }
    return false;
}

static int largest_first(const void *a, const void *b)
{
    int64_t first = ((const struct land *)a)->pixels, second = ((const struct land *)b)->pixels;
    return (first < second) - (first > second);
}

struct clusters clusters_find(struct painter *painter, const struct season *season,
                              const struct scene *scene, struct area bounds, int64_t chunks)
{
    struct clusters clusters = {0};
    int64_t side = longer_side(bounds) >> CHUNK_SHIFT;
    if (side * side <= SPARSE_SHARE * chunks)
        return clusters;
    land_list lands = survey(painter, season, scene, bounds);
    while (merge_two(&lands))
        continue;
    if (lands.count > 1) {
        qsort(lands.items, lands.count, sizeof *lands.items, largest_first);
        clusters.count = (int)MIN(lands.count, CLUSTERS_MAX);
        for (int i = 0; i < clusters.count; i++)
            clusters.areas[i] = area_intersect(lands.items[i].area, bounds);
    }
    free(lands.items);
    return clusters;
}
