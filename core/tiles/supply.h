/* A supply gives drawing the layers that are not stored, but generated on demand. It is all that
 * `core` knows of generators. A generator has no past, so every layer of a moment or of another
 * season counts as stored. */
#pragma once

#include "core/image/image.h"
#include "core/store/catalog.h"

struct paint_task;

struct supply {
    /* Tells whether the layer is generated, and gives its bounds, which may be AREA_EVERYWHERE. */
    bool (*find)(const struct supply *supply, const struct season *season, const char *layer,
                 struct area *bounds);
    /* Fails the transaction unless it has all the tiles for the window. */
    bool (*gather)(struct supply *supply, struct db *db, const struct season *season,
                   struct window window);
    /* Lays a layer's gathered tiles over the canvas, which may be larger than the window. */
    void (*draw)(const struct supply *supply, const char *layer, struct image canvas);
    /* Asks for the tiles that were missing, and ends with paint_task_resume(). */
    void (*fetch)(struct supply *supply, struct paint_task *task);
    void (*free)(struct supply *supply);

    bool is_short; /* Gathering failed for want of tiles that can be fetched. */
    bool is_stale; /* An old tile stands in for one that is slow or has failed. */
};

struct supply_request {
    const char *map;
    const struct layer_list *layers;
    uint64_t caller; /* Callers take turns. Any number will do that tells them apart. */
    int margin;      /* A window's margin is drawn from the borders of the tiles inside it. */
};

/* Gives NULL if all the layers are stored. Call it before the transaction that draws begins. */
typedef struct supply *supply_opener(void *context, struct supply_request request);

/* These two take a NULL supply too. */
static inline bool supply_find(const struct supply *supply, const struct season *season,
                               const char *layer, struct area *bounds)
{
    return supply && supply->find(supply, season, layer, bounds);
}

static inline void supply_free(struct supply *supply)
{
    if (supply)
        supply->free(supply);
}
