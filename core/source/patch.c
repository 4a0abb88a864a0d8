#include "core/source/source.h"

struct chunk *patch_add(struct patch *patch, int32_t x, int32_t y)
{
    if (!patch->chunks.items) {
        patch->chunks.capacity = PATCH_CHUNKS;
        patch->chunks.items = allocate(PATCH_CHUNKS * sizeof(struct chunk));
    }
    struct chunk *chunk = list_add(&patch->chunks);
    chunk->x = x;
    chunk->y = y;
    return chunk;
}

struct geometry *patch_add_geometry(struct patch *patch)
{
    if (!patch->geometries.items) {
        patch->geometries.capacity = PATCH_CHUNKS;
        patch->geometries.items = allocate(PATCH_CHUNKS * sizeof(struct geometry));
    }
    while (patch->geometries.count < patch->chunks.count)
        *list_add(&patch->geometries) = (struct geometry){0};
    return &patch->geometries.items[patch->chunks.count - 1];
}

void patch_clear(struct patch *patch)
{
    list_each (geometry, &patch->geometries)
        shell_release(geometry->shell);
    free(patch->geometries.items);
    free(patch->chunks.items);
    free(patch->replaced.items);
    free(patch->spared.items);
}
