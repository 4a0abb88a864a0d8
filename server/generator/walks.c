#include "server/generator/walks.h"

#include "core/base/log.h"
#include "core/base/thread.h"
#include "core/layer/player.h"
#include "core/players/exploration.h"
#include "server/generator/tile_set.h"

#include <semaphore.h>

#define PATIENCE (30 * SECOND)
#define PAUSE_AFTER_FAILURE SECOND
#define PAUSE_AFTER_ROUND (100 * MILLISECOND)

enum {
    TILES_AT_ONCE = 8
};

struct walks {
    struct writer *writer;
    struct order_queue *queue;
    struct name map;
    pthread_t thread;

    pthread_mutex_t lock; /* The lock guards everything below. */
    pthread_cond_t wake;
    bool has_work, is_stopping;
    struct area invalidated;
};

/* A round goes once through all the awaited tiles, so one that always fails holds up no other. */
struct round {
    struct walks *walks;
    struct area invalidated;
    page_key after, last;
    struct season season;
    size_t count;
    struct tile_id tiles[TILES_AT_ONCE];
    struct tile_set *sets[TILES_AT_ONCE];
};

static void list_tiles(void *context, struct txn *txn)
{
    struct round *round = context;
    round->count = 0;
    round->last = round->after;
    if (!season_current(txn->db, round->walks->map.text, &round->season))
        return;
    if (!area_is_empty(round->invalidated))
        exploration_await_again(txn, &round->season, round->invalidated);
    while (
        round->count < TILES_AT_ONCE &&
        exploration_next_tile(txn->db, &round->season, &round->last, &round->tiles[round->count]))
        round->count++;
}

static void deliver_tiles(void *context, struct txn *txn)
{
    struct round *round = context;
    struct season season;
    struct buffer pixels = {0};
    if (!season_current(txn->db, round->walks->map.text, &season))
        return;
    for (size_t i = 0; i < round->count; i++) {
        if (round->sets[i]->supply.is_short || season.id != round->season.id)
            continue;
        struct image image = image_blank(&pixels, tile_window(round->tiles[i], 0).area);
        tile_set_draw(round->sets[i], WORLD_LAYER, image);
        exploration_deliver(txn, &season, image);
    }
    buffer_clear(&pixels);
}

static void count_arrival(struct waiter *waiter)
{
    sem_post(CONTAINER(waiter, struct tile_set, waiter)->owner);
}

static bool gather(struct round *round, size_t index)
{
    struct fault ignored;
    return tile_set_gather(round->sets[index], &round->season, tile_window(round->tiles[index], 0),
                           &ignored);
}

/* Returns whether all have arrived. The generator's client logs why any has not. */
static bool fetch_tiles(struct round *round)
{
    sem_t arrivals;
    sem_init(&arrivals, 0, 0);
    size_t fetches = 0;
    for (size_t i = 0; i < round->count; i++)
        if (!gather(round, i)) {
            round->sets[i]->owner = &arrivals;
            tile_set_fetch(round->sets[i]);
            fetches++;
        }
    while (fetches)
        fetches -= sem_wait(&arrivals) == 0;
    sem_destroy(&arrivals);
    bool has_all = true;
    for (size_t i = 0; i < round->count; i++)
        has_all &= gather(round, i);
    return has_all;
}

static bool is_stopping(struct walks *walks)
{
    pthread_mutex_lock(&walks->lock);
    bool stopping = walks->is_stopping;
    pthread_mutex_unlock(&walks->lock);
    return stopping;
}

/* Returns whether nothing is left to try again. */
static bool go_round(struct round *round)
{
    struct walks *walks = round->walks;
    bool is_done = true, ok = true;
    struct fault err;
    for (round->after = 0; ok && !is_stopping(walks); round->after = round->last) {
        for (size_t i = 0; i < TILES_AT_ONCE; i++) {
            round->sets[i] = tile_set_new();
            round->sets[i]->waiter =
                (struct waiter){(uintptr_t)walks, PATIENCE, .arrived = count_arrival};
            tile_set_add(round->sets[i], walks->queue);
        }
        round->count = 0;
        if ((ok = writer_run(walks->writer, list_tiles, round, &err)))
            round->invalidated = (struct area){0};
        if (ok && round->count) {
            is_done &= fetch_tiles(round);
            ok = writer_run(walks->writer, deliver_tiles, round, &err);
        }
        for (size_t i = 0; i < TILES_AT_ONCE; i++)
            tile_set_free(round->sets[i]);
        if (round->count < TILES_AT_ONCE)
            break;
    }
    if (!ok)
        log_error("cannot uncover the land around the players of map %s: %s", walks->map.text,
                  err.message);
    return ok && is_done;
}

static void *run_walks(void *argument)
{
    struct walks *walks = argument;
    struct round round = {.walks = walks};
    pthread_mutex_lock(&walks->lock);
    while (!walks->is_stopping) {
        if (!walks->has_work) {
            pthread_cond_wait(&walks->wake, &walks->lock);
            continue;
        }
        round.invalidated = area_unite(round.invalidated, walks->invalidated);
        walks->invalidated = (struct area){0};
        walks->has_work = false;
        pthread_mutex_unlock(&walks->lock);
        bool is_done = go_round(&round);
        micros next = clock_now() + (is_done ? PAUSE_AFTER_ROUND : PAUSE_AFTER_FAILURE);
        pthread_mutex_lock(&walks->lock);
        walks->has_work |= !is_done;
        while (!walks->is_stopping && clock_now() < next)
            condition_wait_until(&walks->wake, &walks->lock, next);
    }
    pthread_mutex_unlock(&walks->lock);
    return NULL;
}

struct walks *walks_start(struct order_queue *queue, struct fault *err)
{
    struct walks *walks = NEW(struct walks);
    const struct generated_options *options = order_queue_options(queue);
    /* Chunks may be awaited from before a restart. */
    *walks = (struct walks){options->writer, queue, options->map, .has_work = true};
    pthread_mutex_init(&walks->lock, NULL);
    condition_init(&walks->wake);
    if (thread_start(&walks->thread, "walks", run_walks, walks, err))
        return walks;
    free(walks);
    return NULL;
}

void walks_stop(struct walks *walks)
{
    if (!walks)
        return;
    pthread_mutex_lock(&walks->lock);
    walks->is_stopping = true;
    pthread_cond_signal(&walks->wake);
    pthread_mutex_unlock(&walks->lock);
    pthread_join(walks->thread, NULL);
    free(walks);
}

void walks_notice(struct walks *walks, const change_list *changes)
{
    pthread_mutex_lock(&walks->lock);
    list_each (change, changes) {
        if (!name_is(&change->season.map, walks->map.text) || !change->season.is_current)
            continue;
        bool is_invalidation =
            change->kind == CHANGE_PIXELS && name_is(&change->layer, WORLD_LAYER);
        if (is_invalidation)
            walks->invalidated = area_unite(walks->invalidated, change->area);
        walks->has_work |= is_invalidation || change->kind == CHANGE_SEASON ||
                           (change->kind == CHANGE_MARKER && is_players_layer(change->layer.text));
    }
    if (walks->has_work)
        pthread_cond_signal(&walks->wake);
    pthread_mutex_unlock(&walks->lock);
}
