#include "core/source/source.h"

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
