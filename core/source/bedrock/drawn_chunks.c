#include "core/source/bedrock/drawn_chunks.h"

static int compare_places(const void *a, const void *b)
{
    const struct drawn_chunk *first = a, *second = b;
    return first->line != second->line ? first->line - second->line
                                       : (first->z > second->z) - (first->z < second->z);
}

bool drawn_chunks_recall(struct drawn_chunks *drawn, const struct sink *sink)
{
    const struct buffer *old = &sink->old_fingerprints;
    if (old->size < sizeof drawn->header)
        return false;
    memcpy(&drawn->header, old->bytes, sizeof drawn->header);
    struct drawn_chunk chunk;
    for (size_t at = sizeof drawn->header; at + sizeof chunk <= old->size; at += sizeof chunk) {
        memcpy(&chunk, old->bytes + at, sizeof chunk);
        if (chunk.line < BAND_WIDTH && chunk_coordinate_is_valid(chunk.z))
            *list_add(&drawn->list) = chunk;
    }
    return true;
}

/* The list is filled from its end, so that nothing is overwritten before it has moved. */
void drawn_chunks_merge(struct drawn_chunks *drawn, const struct drawn_chunks *kept)
{
    list_sort(&drawn->list, compare_places);
    size_t own = drawn->list.count, others = kept->list.count;
    list_each (chunk, &kept->list)
        *list_add(&drawn->list) = *chunk;
    for (struct drawn_chunk *items = drawn->list.items; others;) {
        size_t last = own + others - 1;
        bool is_own = own && compare_places(&items[own - 1], &kept->list.items[others - 1]) > 0;
        items[last] = is_own ? items[--own] : kept->list.items[--others];
    }
}

void drawn_chunks_save(const struct drawn_chunks *drawn, struct sink *sink)
{
    buffer_append(&sink->fingerprints, &drawn->header, sizeof drawn->header);
    if (drawn->list.count)
        buffer_append(&sink->fingerprints, drawn->list.items,
                      drawn->list.count * sizeof *drawn->list.items);
}

const struct drawn_chunk *drawn_chunks_find(const struct drawn_chunks *drawn, int line, int32_t z)
{
    struct drawn_chunk wanted = {.z = z, .line = (uint16_t)line};
    return drawn->list.count ? bsearch(&wanted, drawn->list.items, drawn->list.count, sizeof wanted,
                                       compare_places)
                             : NULL;
}

static void remove_between(struct patch *patch, int32_t x, int32_t first_z, int32_t end_z)
{
    if (first_z < end_z)
        *list_add(&patch->replaced) = area_unite(area_of_cell(x, -first_z - 1, CHUNK_SHIFT),
                                                 area_of_cell(x, -end_z, CHUNK_SHIFT));
}

void drawn_chunks_remove_others(const struct drawn_chunks *earlier,
                                const struct drawn_chunks *later, int32_t first_x,
                                struct patch *patch)
{
    size_t next = 0;
    if (earlier) {
        list_each (chunk, &earlier->list) {
            while (next < later->list.count && compare_places(&later->list.items[next], chunk) < 0)
                next++;
            if (next == later->list.count || compare_places(&later->list.items[next], chunk))
                remove_between(patch, first_x + chunk->line, chunk->z, chunk->z + 1);
        }
        return;
    }
    for (int line = 0; line < BAND_WIDTH; line++) {
        int32_t z = -CHUNK_LIMIT;
        for (; next < later->list.count && later->list.items[next].line == line; next++) {
            remove_between(patch, first_x + line, z, later->list.items[next].z);
            z = later->list.items[next].z + 1;
        }
        remove_between(patch, first_x + line, z, CHUNK_LIMIT);
    }
}
