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

void drawn_chunks_save(struct drawn_chunks *drawn, struct sink *sink)
{
    list_sort(&drawn->list, compare_places);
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
    if (earlier) {
        list_each (chunk, &earlier->list)
            if (!drawn_chunks_find(later, chunk->line, chunk->z))
                remove_between(patch, first_x + chunk->line, chunk->z, chunk->z + 1);
        return;
    }
    size_t next = 0;
    for (int line = 0; line < BAND_WIDTH; line++) {
        int32_t z = -CHUNK_LIMIT;
        for (; next < later->list.count && later->list.items[next].line == line; next++) {
            remove_between(patch, first_x + line, z, later->list.items[next].z);
            z = later->list.items[next].z + 1;
        }
        remove_between(patch, first_x + line, z, CHUNK_LIMIT);
    }
}
