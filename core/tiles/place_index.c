#include "core/tiles/place_index.h"

#include "core/base/hash_table.h"
#include "core/base/memory.h"

#include <sys/param.h>

/* The finest grid's cells hold a tile with its border, and the coarsest's a whole map. */
enum {
    FINEST_SHIFT = TILE_SHIFT + 1,
    COARSEST_SHIFT = 26
};

_Static_assert(1 << COARSEST_SHIFT == 2 * PIXEL_LIMIT, "the coarsest cell must span a map");

struct place_index {
    size_t chain_count;
    struct place_link *chains[];
};

struct place_index *place_index_new(size_t chain_count)
{
    struct place_index *index =
        allocate_zeroed(1, sizeof *index + chain_count * sizeof(struct place_link *));
    index->chain_count = chain_count;
    return index;
}

void place_index_free(struct place_index *index)
{
    free(index);
}

static uint64_t hash_layer(const char *layer)
{
    return XXH3_64bits(layer, strlen(layer));
}

static size_t chain_of(const struct place_index *index, uint64_t layer, int shift, int32_t x,
                       int32_t y)
{
    const int32_t cell[] = {shift, x, y};
    return XXH3_64bits_withSeed(cell, sizeof cell, layer) % index->chain_count;
}

void place_index_add(struct place_index *index, struct place_link *link, const char *layer,
                     struct area area)
{
    area = area_intersect(area, AREA_EVERYWHERE);
    int shift = FINEST_SHIFT;
    while (1 << shift < MAX(area_width(area), area_height(area)))
        shift++;
    link->chain = &index->chains[chain_of(index, hash_layer(layer), shift, area.west >> shift,
                                          area.south >> shift)];
    DL_APPEND(*link->chain, link);
}

void place_link_remove(struct place_link *link)
{
    if (link->chain)
        DL_DELETE(*link->chain, link);
    link->chain = NULL;
}

static void visit_chain(const struct place_link *link, place_visitor *visit, void *context)
{
    for (; link; link = link->next)
        visit(link->thing, context);
}

void place_index_visit(const struct place_index *index, const char *layer, struct area area,
                       place_visitor *visit, void *context)
{
    struct area finest = area_cells(area, FINEST_SHIFT);
    if ((size_t)area_width(finest) * area_height(finest) > index->chain_count / 2) {
        for (size_t i = 0; i < index->chain_count; i++)
            visit_chain(index->chains[i], visit, context);
        return;
    }
    uint64_t hash = hash_layer(layer);
    for (int shift = FINEST_SHIFT; shift <= COARSEST_SHIFT; shift++) {
        struct area cells = area_cells(area, shift);
        /* A thing may reach into the next cell to the east and to the north. */
        for (int32_t y = cells.south - 1; y < cells.north; y++)
            for (int32_t x = cells.west - 1; x < cells.east; x++)
                visit_chain(index->chains[chain_of(index, hash, shift, x, y)], visit, context);
    }
}
