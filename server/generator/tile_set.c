#include "server/generator/tile_set.h"

#include "core/tiles/paint_task.h"
#include "server/generator/tile_png.h"

#include <semaphore.h>
#include <sys/param.h>

/* A picture gives up on its tiles shortly before its client is given up on, so that the refusal
 * names the generator. */
#define PICTURE_PATIENCE (9 * SECOND)

/* A second fetch is needed only if the season or the window has changed during the first. */
enum {
    FETCHES_MAX = 4
};

void tile_set_add(struct tile_set *set, struct order_queue *queue)
{
    *list_add(&set->queues) = order_queue_retain(queue);
}

static void free_wait(struct tile_wait *wait)
{
    if (wait)
        picture_release(wait->picture);
    free(wait);
}

void tile_set_free(struct tile_set *set)
{
    if (!set)
        return;
    list_each (wait, &set->waits)
        free_wait(*wait);
    list_each (queue, &set->queues)
        order_queue_release(*queue);
    free(set->waits.items);
    free(set->queues.items);
    free(set);
}

static bool is_present(const struct season *season)
{
    return season->is_current && !season->moment;
}

static struct order_queue *find_queue(const struct tile_set *set, const char *name)
{
    list_each (queue, &set->queues)
        if (name_is(&order_queue_options(*queue)->name, name))
            return *queue;
    return NULL;
}

bool tile_set_check_past(const struct tile_set *set, struct db *db, const struct season *season)
{
    list_each (queue, &set->queues) {
        const char *name = order_queue_options(*queue)->name.text;
        if (!is_present(season) && !layer_find(db, season, name).chunks)
            return db_fail(db, FAULT_NOT_FOUND,
                           "layer \"%s\" comes from a generator and is never stored, so it has no "
                           "past; name other layers",
                           name);
    }
    return true;
}

static bool shows_season(const struct picture *picture, const struct season *season)
{
    return picture && picture->scale == season->scale &&
           text_equal(picture->content_key, season->content_key);
}

/* Takes a tile that the last fetch has brought out of `before`, or else looks in the pool. */
static void gather_tile(struct tile_set *set, struct order_queue *queue, struct tile_id tile,
                        struct tile_wait **before, size_t count)
{
    struct tile_wait *wait = NULL;
    for (size_t i = 0; i < count && !wait; i++)
        if (before[i] && before[i]->queue == queue &&
            memcmp(&before[i]->tile, &tile, sizeof tile) == 0 &&
            shows_season(before[i]->picture, &set->season)) {
            wait = before[i];
            before[i] = NULL;
        }
    if (!wait) {
        wait = NEW(struct tile_wait);
        *wait = (struct tile_wait){&set->waiter, queue, .tile = tile};
        order_queue_look_up(wait);
        set->supply.is_short |= wait->is_stale || !shows_season(wait->picture, &set->season);
    }
    set->supply.is_stale |= wait->is_stale;
    *list_add(&set->waits) = wait;
}

static void gather_tiles(struct tile_set *set, struct window window)
{
    struct tile_wait **before = set->waits.items;
    size_t count = set->waits.count;
    memset(&set->waits, 0, sizeof set->waits);
    set->supply.is_short = set->supply.is_stale = false;
    struct area fetched = set->needed = area_grow(window.area, -set->margin);
    if (set->row_shift) {
        struct area aligned = area_align(fetched, TILE_SHIFT + set->row_shift);
        fetched = (struct area){aligned.west, fetched.south, aligned.east, fetched.north};
    }
    list_each (queue, &set->queues) {
        struct area shown = area_intersect(order_queue_area(*queue, &set->season), set->within);
        struct area tiles =
            area_cells(area_intersect(fetched, area_cells(shown, window.level)), TILE_SHIFT);
        for (int32_t y = tiles.south; y < tiles.north && is_present(&set->season); y++)
            for (int32_t x = tiles.west; x < tiles.east; x++)
                gather_tile(set, *queue, (struct tile_id){window.level, x, y}, before, count);
    }
    for (size_t i = 0; i < count; i++)
        free_wait(before[i]);
    free(before);
}

static void fetch_for(struct tile_set *set, struct waiter *waiter)
{
    waiter->pending = 1;
    list_each (wait, &set->waits) {
        if (waiter->has_failed ||
            (shows_season((*wait)->picture, &set->season) && !(*wait)->is_stale))
            continue;
        waiter->pending++;
        (*wait)->waiter = waiter;
        order_queue_wait(*wait, &set->season);
    }
    waiter_settle(waiter);
}

void tile_set_fetch(struct tile_set *set)
{
    struct waiter *waiter = &set->waiter;
    if (++set->fetches > FETCHES_MAX) {
        waiter->has_failed = true;
        fault_set(&waiter->fault, FAULT_BUSY, "the picture kept changing while it was generated");
    }
    fetch_for(set, waiter);
}

struct blocking_waiter {
    struct waiter waiter;
    sem_t arrived;
};

static void unblock(struct waiter *waiter)
{
    sem_post(&CONTAINER(waiter, struct blocking_waiter, waiter)->arrived);
}

static bool fetch_and_wait(struct tile_set *set, struct fault *err)
{
    struct blocking_waiter blocking = {.waiter = set->waiter};
    blocking.waiter.arrived = unblock;
    sem_init(&blocking.arrived, 0, 0);
    fetch_for(set, &blocking.waiter);
    while (sem_wait(&blocking.arrived) != 0) /* A signal may interrupt the wait. */
        continue;
    sem_destroy(&blocking.arrived);
    if (blocking.waiter.has_failed)
        *err = blocking.waiter.fault;
    return !blocking.waiter.has_failed;
}

bool tile_set_gather(struct tile_set *set, const struct season *season, struct window window,
                     struct fault *err)
{
    set->season = *season;
    gather_tiles(set, window);
    if (set->supply.is_short && !set->waiter.arrived) {
        if (!fetch_and_wait(set, err))
            return false;
        gather_tiles(set, window);
    }
    return !set->supply.is_short || fail(err, FAULT_BUSY, "generated tiles are missing");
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

static bool is_drawn(const struct tile_set *set, const struct tile_wait *wait,
                     const struct order_queue *queue)
{
    return wait->queue == queue && areas_overlap(tile_window(wait->tile, 0).area, set->needed);
}

/* The outermost tiles also fill the margin, and what soft fog looks at beyond that. Otherwise one
 * tile of a composite would cost the generator nine. */
void tile_set_draw(const struct tile_set *set, const char *layer, struct image canvas)
{
    const struct order_queue *queue = find_queue(set, layer);
    struct area all = {0};
    list_each (wait, &set->waits)
        if (is_drawn(set, *wait, queue))
            all = area_unite(all, tile_window((*wait)->tile, 0).area);
    struct buffer pixels = {0};
    list_each (wait, &set->waits) {
        if (!is_drawn(set, *wait, queue))
            continue;
        struct area own = tile_window((*wait)->tile, 0).area;
        struct area filled = {own.west == all.west ? canvas.area.west : own.west,
                              own.south == all.south ? canvas.area.south : own.south,
                              own.east == all.east ? canvas.area.east : own.east,
                              own.north == all.north ? canvas.area.north : own.north};
        lay_tile_over(image_crop(canvas, filled), tile_png_decode((*wait)->picture, &pixels));
    }
    buffer_clear(&pixels);
}

static struct tile_set *set_of(const struct supply *supply)
{
    return CONTAINER(supply, struct tile_set, supply);
}

static bool find_supplied(const struct supply *supply, const struct season *season,
                          const char *layer, struct area *bounds)
{
    const struct order_queue *queue = is_present(season) ? find_queue(set_of(supply), layer) : NULL;
    if (queue)
        *bounds = order_queue_area(queue, season);
    return queue;
}

static bool gather_supply(struct supply *supply, struct db *db, const struct season *season,
                          struct window window)
{
    return tile_set_check_past(set_of(supply), db, season) &&
           tile_set_gather(set_of(supply), season, window, &db->fault);
}

static void draw_supplied(const struct supply *supply, const char *layer, struct image canvas)
{
    tile_set_draw(set_of(supply), layer, canvas);
}

static void fetch_supply(struct supply *supply, struct paint_task *task)
{
    set_of(supply)->owner = task;
    tile_set_fetch(set_of(supply));
}

static void free_supply(struct supply *supply)
{
    tile_set_free(set_of(supply));
}

static bool is_task_wanted(struct waiter *waiter)
{
    struct paint_task *task = CONTAINER(waiter, struct tile_set, waiter)->owner;
    return task->is_wanted(task);
}

static void resume_task(struct waiter *waiter)
{
    paint_task_resume(CONTAINER(waiter, struct tile_set, waiter)->owner,
                      waiter->has_failed ? &waiter->fault : NULL);
}

struct tile_set *tile_set_new(void)
{
    struct tile_set *set = NEW(struct tile_set);
    set->supply = (struct supply){find_supplied, gather_supply, draw_supplied, fetch_supply,
                                  .free = free_supply};
    set->waiter = (struct waiter){.patience = PICTURE_PATIENCE,
                                  .takes_stale = true,
                                  .is_wanted = is_task_wanted,
                                  .arrived = resume_task};
    set->within = AREA_EVERYWHERE;
    return set;
}
