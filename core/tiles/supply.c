#include "core/tiles/supply.h"

#include "core/tiles/generated_tile.h"

#include <semaphore.h>
#include <sys/param.h>

/* A second fetch is needed only if the season or the window has changed during the first. */
enum {
    FETCHES_MAX = 4
};

bool supply_open(struct supply *supply, struct generated_layers *generated, const char *map,
                 const struct layer_list *layers)
{
    supply->within = AREA_EVERYWHERE;
    for (int i = 0; generated && i < layers->count; i++) {
        struct generated_layer *layer =
            generated_layers_find(generated, map, layers->names[i].text);
        if (layer)
            *list_add(&supply->layers) = layer;
    }
    return supply->layers.count;
}

static void free_wait(struct tile_wait *wait)
{
    if (wait)
        picture_release(wait->picture);
    free(wait);
}

void supply_close(struct supply *supply)
{
    list_each (wait, &supply->waits)
        free_wait(*wait);
    list_each (layer, &supply->layers)
        generated_layer_release(*layer);
    free(supply->waits.items);
    free(supply->layers.items);
}

static bool is_present(const struct season *season)
{
    return season->is_current && !season->moment;
}

struct generated_layer *supply_layer(const struct supply *supply, const struct season *season,
                                     const char *name)
{
    if (!supply || !is_present(season))
        return NULL;
    list_each (layer, &supply->layers)
        if (name_is(&generated_layer_options(*layer)->name, name))
            return *layer;
    return NULL;
}

bool supply_check_past(const struct supply *supply, struct db *db, const struct season *season)
{
    list_each (layer, &supply->layers) {
        const char *name = generated_layer_options(*layer)->name.text;
        if (!is_present(season) && !layer_find(db, season, name).chunks)
            return db_fail(db, FAULT_NOT_FOUND,
                           "layer \"%s\" comes from a generator and is never stored, so it has no "
                           "past; name other layers",
                           name);
    }
    return true;
}

static bool shows_world(const struct picture *picture, const struct season *season)
{
    return picture && picture->scale == season->scale &&
           text_equal(picture->content_key, season->content_key);
}

/* Takes a tile that the last fetch has brought out of `before`, or else looks in the pool. */
static void gather_tile(struct supply *supply, struct generated_layer *layer, struct tile_id tile,
                        struct tile_wait **before, size_t count)
{
    struct tile_wait *wait = NULL;
    for (size_t i = 0; i < count && !wait; i++)
        if (before[i] && before[i]->layer == layer &&
            memcmp(&before[i]->tile, &tile, sizeof tile) == 0 &&
            shows_world(before[i]->picture, &supply->season)) {
            wait = before[i];
            before[i] = NULL;
        }
    if (!wait) {
        wait = NEW(struct tile_wait);
        *wait = (struct tile_wait){&supply->waiter, layer, .tile = tile};
        generated_layer_look_up(wait);
        supply->is_short |= wait->is_stale || !shows_world(wait->picture, &supply->season);
    }
    supply->is_stale |= wait->is_stale;
    *list_add(&supply->waits) = wait;
}

static void gather_tiles(struct supply *supply, struct window window)
{
    struct tile_wait **before = supply->waits.items;
    size_t count = supply->waits.count;
    memset(&supply->waits, 0, sizeof supply->waits);
    supply->is_short = supply->is_stale = false;
    struct area fetched = supply->needed = area_grow(window.area, -supply->margin);
    if (supply->row_shift) {
        struct area aligned = area_align(fetched, TILE_SHIFT + supply->row_shift);
        fetched = (struct area){aligned.west, fetched.south, aligned.east, fetched.north};
    }
    list_each (layer, &supply->layers) {
        struct area shown =
            area_intersect(generated_layer_area(*layer, &supply->season), supply->within);
        struct area tiles =
            area_cells(area_intersect(fetched, area_cells(shown, window.level)), TILE_SHIFT);
        for (int32_t y = tiles.south; y < tiles.north && is_present(&supply->season); y++)
            for (int32_t x = tiles.west; x < tiles.east; x++)
                gather_tile(supply, *layer, (struct tile_id){window.level, x, y}, before, count);
    }
    for (size_t i = 0; i < count; i++)
        free_wait(before[i]);
    free(before);
}

static void fetch_for(struct supply *supply, struct waiter *waiter)
{
    waiter->pending = 1;
    list_each (wait, &supply->waits) {
        if (waiter->has_failed ||
            (shows_world((*wait)->picture, &supply->season) && !(*wait)->is_stale))
            continue;
        waiter->pending++;
        (*wait)->waiter = waiter;
        generated_layer_wait(*wait, &supply->season);
    }
    waiter_settle(waiter);
}

void supply_fetch(struct supply *supply)
{
    struct waiter *waiter = &supply->waiter;
    if (++supply->fetches > FETCHES_MAX) {
        waiter->has_failed = true;
        fault_set(&waiter->fault, FAULT_BUSY, "the picture kept changing while it was generated");
    }
    fetch_for(supply, waiter);
}

struct blocking_waiter {
    struct waiter waiter;
    sem_t arrived;
};

static void unblock(struct waiter *waiter)
{
    sem_post(&CONTAINER(waiter, struct blocking_waiter, waiter)->arrived);
}

static bool fetch_and_wait(struct supply *supply, struct fault *err)
{
    struct blocking_waiter blocking = {.waiter = supply->waiter};
    blocking.waiter.arrived = unblock;
    sem_init(&blocking.arrived, 0, 0);
    fetch_for(supply, &blocking.waiter);
    while (sem_wait(&blocking.arrived) != 0) /* A signal may interrupt the wait. */
        continue;
    sem_destroy(&blocking.arrived);
    if (blocking.waiter.has_failed)
        *err = blocking.waiter.fault;
    return !blocking.waiter.has_failed;
}

bool supply_gather(struct supply *supply, const struct season *season, struct window window,
                   struct fault *err)
{
    supply->season = *season;
    gather_tiles(supply, window);
    if (supply->is_short && !supply->waiter.arrived) {
        if (!fetch_and_wait(supply, err))
            return false;
        gather_tiles(supply, window);
    }
    return !supply->is_short || fail(err, FAULT_BUSY, "generated tiles are missing");
}

/* Beyond its border, a tile goes on as its border is. */
static void lay_tile_over(struct image target, struct image tile)
{
    for (int32_t y = target.area.south; y < target.area.north; y++) {
        int32_t row = MIN(MAX(y, tile.area.south), tile.area.north - 1);
        for (int32_t x = target.area.west; x < target.area.east; x++) {
            pixel above = *image_at(tile, MIN(MAX(x, tile.area.west), tile.area.east - 1), row);
            pixel *below = image_at(target, x, y);
            if (above)
                *below = *below && pixel_alpha(above) < 255 ? pixel_over(above, *below) : above;
        }
    }
}

static bool is_drawn(const struct supply *supply, const struct tile_wait *wait,
                     const struct generated_layer *layer)
{
    return wait->layer == layer && areas_overlap(tile_window(wait->tile, 0).area, supply->needed);
}

/* The outermost tiles also fill the margin, and what soft fog looks at beyond that. Otherwise one
 * tile of a composite would cost the generator nine. */
void supply_draw(const struct supply *supply, const struct generated_layer *layer,
                 struct image canvas)
{
    struct area all = {0};
    list_each (wait, &supply->waits)
        if (is_drawn(supply, *wait, layer))
            all = area_unite(all, tile_window((*wait)->tile, 0).area);
    struct buffer pixels = {0};
    list_each (wait, &supply->waits) {
        if (!is_drawn(supply, *wait, layer))
            continue;
        struct area own = tile_window((*wait)->tile, 0).area;
        struct area filled = {own.west == all.west ? canvas.area.west : own.west,
                              own.south == all.south ? canvas.area.south : own.south,
                              own.east == all.east ? canvas.area.east : own.east,
                              own.north == all.north ? canvas.area.north : own.north};
        lay_tile_over(image_crop(canvas, filled), generated_tile_decode((*wait)->picture, &pixels));
    }
    buffer_clear(&pixels);
}
