#include "server/generator/order_queue.h"

#include "core/base/hash_table.h"
#include "core/tiles/tiles.h"

#include <pthread.h>
#include <sys/param.h>

/* An order waits at most this much longer than one a level coarser. */
#define LEVEL_HANDICAP (500 * MILLISECOND)
#define STALE_PATIENCE (2 * SECOND)

enum {
    RETRIES = 3,
    PAUSE_DOUBLINGS = 3 /* The pauses are 1, 2, 4 and then 8 seconds. */
};

struct caller {
    uint64_t id, last_turn;
    int orders;
    UT_hash_handle hh;
};

enum order_state {
    ORDER_QUEUED,
    ORDER_OPEN,
    ORDER_OUTDATED,     /* The area was invalidated during the request, so the tile is old. */
    ORDER_OTHER_SEASON, /* The season was switched during the request, so the tile is of no use. */
};

struct order {
    struct tile_id tile;
    enum order_state state;
    struct caller *caller; /* The order counts against the caller who placed it. */
    micros due, rests_until;
    int failures;
    const char *reason; /* The reason is that of the last failure. */
    bool was_refused;   /* Someone was turned away, so the tile's arrival is announced. */
    int retries;        /* The order is tried this many more times even if nobody waits. */
    struct tile_wait *waits;
    UT_hash_handle hh;
};

struct order_queue {
    atomic_int references;
    struct generated_options options;

    /* The lock guards everything below. The pool's lock may be taken under it. */
    pthread_mutex_t lock;
    struct season season; /* The id is 0 until a change or a waiter tells the season. */
    struct order *orders;
    struct caller *callers;
    uint64_t turns;
    micros paused_until;
    bool is_closed;
};

struct order_queue *order_queue_new(const struct generated_options *options)
{
    struct order_queue *queue = NEW(struct order_queue);
    queue->references = 1;
    queue->options = *options;
    pthread_mutex_init(&queue->lock, NULL);
    return queue;
}

struct order_queue *order_queue_retain(struct order_queue *queue)
{
    queue->references++;
    return queue;
}

void order_queue_release(struct order_queue *queue)
{
    if (queue && --queue->references == 0)
        free(queue);
}

const struct generated_options *order_queue_options(const struct order_queue *queue)
{
    return &queue->options;
}

struct area order_queue_area(const struct order_queue *queue, const struct season *season)
{
    return extent_to_area(queue->options.bounds, season->scale);
}

size_t order_queue_count_orders(struct order_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t count = HASH_COUNT(queue->orders);
    pthread_mutex_unlock(&queue->lock);
    return count;
}

void waiter_settle(struct waiter *waiter)
{
    if (--waiter->pending == 0)
        waiter->arrived(waiter);
}

/* Waits end outside the lock, since their waiters may wait again at once. */
static void unlock_and_settle(struct order_queue *queue, struct tile_wait *ended)
{
    pthread_mutex_unlock(&queue->lock);
    struct tile_wait *wait, *next;
    DL_FOREACH_SAFE (ended, wait, next)
        waiter_settle(wait->waiter);
}

static void refuse(struct tile_wait *wait, const char *reason)
{
    if (!wait->picture && !atomic_exchange(&wait->waiter->has_failed, true))
        fault_set(&wait->waiter->fault, FAULT_BUSY, "the generator of layer \"%s\" %s",
                  wait->queue->options.name.text, reason);
}

static void turn_away(struct order *order, struct tile_wait *wait, const char *reason,
                      struct tile_wait **ended)
{
    refuse(wait, reason);
    DL_DELETE(order->waits, wait);
    DL_APPEND(*ended, wait);
}

static void note_refusal(struct order *order)
{
    order->was_refused = true;
    order->retries = RETRIES;
}

/* That a tile has failed in one season says nothing of it in another. */
static void forget_failures(struct order *order)
{
    order->was_refused = false;
    order->retries = order->failures = 0;
    order->rests_until = 0;
}

static struct order *find_order(const struct order_queue *queue, struct tile_id tile)
{
    struct order *order;
    HASH_FIND(hh, queue->orders, &tile, sizeof tile, order);
    return order;
}

/* Gives NULL if the layer or the caller has too many. */
static struct order *place_order(struct order_queue *queue, const struct tile_wait *wait)
{
    struct caller *caller;
    HASH_FIND(hh, queue->callers, &wait->waiter->caller, sizeof caller->id, caller);
    if (HASH_COUNT(queue->orders) >= ORDERS_MAX || (caller && caller->orders >= CALLER_ORDERS_MAX))
        return NULL;
    if (!caller) {
        caller = NEW(struct caller);
        *caller = (struct caller){wait->waiter->caller, .last_turn = queue->turns};
        HASH_ADD(hh, queue->callers, id, sizeof caller->id, caller);
    }
    caller->orders++;
    struct order *order = NEW(struct order);
    *order = (struct order){wait->tile, .caller = caller,
                            .due = clock_now() + (LEVEL_MAX - wait->tile.level) * LEVEL_HANDICAP};
    HASH_ADD(hh, queue->orders, tile, sizeof order->tile, order);
    return order;
}

static void remove_order(struct order_queue *queue, struct order *order)
{
    if (--order->caller->orders == 0) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds this caller */
        HASH_DEL(queue->callers, order->caller);
        free(order->caller);
    }
    HASH_DEL(queue->orders, order);
    free(order);
}

void order_queue_close(struct order_queue *queue)
{
    struct tile_wait *ended = NULL;
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    while (queue->orders) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): removing an order moves the table's head */
        while (queue->orders->waits)
            turn_away(queue->orders, queue->orders->waits, "is no longer asked", &ended);
        remove_order(queue, queue->orders);
    }
    unlock_and_settle(queue, ended);
}

static void init_key(struct picture_key *key, const struct order_queue *queue, struct tile_id tile)
{
    struct picture_spec spec = {
        {.kind = FRAME_WINDOW, .window = tile_window(tile, TILE_BORDER)},
        {queue->options.map, .layers = {.count = 1, .names = {queue->options.name}}}};
    picture_key_init(key, &spec);
}

void order_queue_look_up(struct tile_wait *wait)
{
    struct tiles *tiles = wait->queue->options.tiles;
    struct picture_key key;
    init_key(&key, wait->queue, wait->tile);
    picture_release(wait->picture);
    wait->picture = tiles ? tiles_find(tiles, &key, &wait->is_stale) : NULL;
    wait->is_stale &= wait->picture != NULL;
    if (wait->is_stale && !wait->waiter->takes_stale) {
        picture_release(wait->picture);
        wait->picture = NULL;
        wait->is_stale = false;
    }
}

/* Returns whether the wait goes on. */
static bool join_order(struct order_queue *queue, struct tile_wait *wait)
{
    micros now = clock_now();
    const struct waiter *waiter = wait->waiter;
    wait->deadline = now + (wait->picture ? STALE_PATIENCE : waiter->patience);
    struct order *order = find_order(queue, wait->tile);
    if (!order && queue->paused_until >= wait->deadline && !wait->picture) {
        refuse(wait, "has asked for a pause");
        return false;
    }
    if (!order && !(order = place_order(queue, wait))) {
        refuse(wait, "has too many tiles to draw; ask for fewer at a time");
        return false;
    }
    queue->options.wake(queue->options.client);
    if (order->rests_until > now && !waiter->outlasts_failures) {
        note_refusal(order);
        refuse(wait, order->reason);
        return false;
    }
    wait->is_late = order->state > ORDER_OPEN;
    DL_APPEND(order->waits, wait);
    return true;
}

void order_queue_wait(struct tile_wait *wait, const struct season *season)
{
    struct order_queue *queue = wait->queue;
    bool goes_on = false;
    pthread_mutex_lock(&queue->lock);
    if (!queue->season.id)
        queue->season = *season;
    /* The tile may have arrived since the waiter looked. */
    order_queue_look_up(wait);
    if (queue->is_closed)
        refuse(wait, "is no longer asked");
    else if (!wait->picture || wait->is_stale)
        goes_on = join_order(queue, wait);
    pthread_mutex_unlock(&queue->lock);
    if (!goes_on)
        waiter_settle(wait->waiter);
}

static bool is_wanted(struct order *order, struct tile_wait **ended)
{
    for (struct tile_wait *wait; (wait = order->waits);) {
        struct waiter *waiter = wait->waiter;
        if (!waiter->has_failed && (!waiter->is_wanted || waiter->is_wanted(waiter)))
            return true;
        turn_away(order, wait, "was not asked, since the client has gone", ended);
    }
    return order->retries;
}

static struct order *first_due(const struct order_queue *queue, micros now)
{
    struct order *first = NULL;
    for (struct order *order = queue->orders; order && now >= queue->paused_until;
         order = order->hh.next) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed order has left the table */
        if (order->state != ORDER_QUEUED || order->rests_until > now)
            continue;
        if (!first || order->caller->last_turn < first->caller->last_turn ||
            (order->caller->last_turn == first->caller->last_turn && order->due < first->due))
            first = order;
    }
    return first;
}

bool order_queue_next(struct order_queue *queue, struct tile_request *request)
{
    struct tile_wait *ended = NULL;
    struct order *order;
    pthread_mutex_lock(&queue->lock);
    while ((order = first_due(queue, clock_now())) && !is_wanted(order, &ended))
        remove_order(queue, order);
    if (order) {
        order->state = ORDER_OPEN;
        order->retries -= order->retries > 0;
        order->caller->last_turn = ++queue->turns;
        *request = (struct tile_request){order->tile, queue->season};
    }
    unlock_and_settle(queue, ended);
    return order;
}

struct announcement {
    struct write_job job;
    struct change change;
};

static void record_announcement(struct write_job *job, struct txn *txn)
{
    txn_record(txn, CONTAINER(job, struct announcement, job)->change);
}

static void free_announcement(struct write_job *job)
{
    free(CONTAINER(job, struct announcement, job));
}

static void announce(const struct order_queue *queue, struct tile_id tile)
{
    if (!queue->options.writer)
        return;
    struct announcement *announcement = NEW(struct announcement);
    *announcement = (struct announcement){{.apply = record_announcement, .done = free_announcement},
                                          {CHANGE_GENERATED, queue->season, queue->options.name,
                                           .area = window_footprint(tile_window(tile, 0))}};
    writer_submit(queue->options.writer, &announcement->job);
}

void order_queue_deliver(struct order_queue *queue, struct tile_id tile, struct picture *picture)
{
    struct picture_key key;
    init_key(&key, queue, tile);
    struct tile_wait *ended = NULL, *wait, *next;
    pthread_mutex_lock(&queue->lock);
    struct order *order = find_order(queue, tile);
    bool is_of_use = order->state != ORDER_OTHER_SEASON, is_current = order->state == ORDER_OPEN;
    if (is_of_use && queue->options.tiles)
        tiles_keep(queue->options.tiles, &key, picture, !is_current);
    DL_FOREACH_SAFE (order->waits, wait, next) {
        if (is_of_use && (!wait->is_late || wait->waiter->takes_stale)) {
            picture_release(wait->picture);
            wait->picture = picture_retain(picture);
            wait->is_stale = wait->is_late;
        }
        if (is_of_use && !wait->is_late) {
            DL_DELETE(order->waits, wait);
            DL_APPEND(ended, wait);
        }
        wait->is_late = false;
    }
    order->state = ORDER_QUEUED;
    order->failures = 0;
    if (is_current && order->was_refused)
        announce(queue, tile);
    if (is_current)
        remove_order(queue, order);
    else if (order->was_refused)
        note_refusal(order);
    unlock_and_settle(queue, ended);
}

void order_queue_fail(struct order_queue *queue, struct tile_id tile, struct tile_failure failure)
{
    struct tile_wait *ended = NULL, *wait, *next;
    pthread_mutex_lock(&queue->lock);
    struct order *order = find_order(queue, tile);
    bool is_of_other_season = order->state == ORDER_OTHER_SEASON;
    order->state = ORDER_QUEUED;
    order->reason = failure.reason;
    order->rests_until =
        clock_now() + (failure.retry_after ? failure.retry_after
                                           : SECOND << MIN(order->failures, PAUSE_DOUBLINGS));
    order->failures++;
    if (failure.pauses_all)
        queue->paused_until = MAX(queue->paused_until, order->rests_until);
    if (is_of_other_season)
        forget_failures(order);
    DL_FOREACH_SAFE (order->waits, wait, next) {
        wait->is_late = false;
        if (is_of_other_season || (wait->waiter->outlasts_failures && order->failures <= RETRIES))
            continue;
        note_refusal(order);
        turn_away(order, wait, failure.reason, &ended);
    }
    unlock_and_settle(queue, ended);
}

void order_queue_give_up(struct order_queue *queue, micros now)
{
    struct tile_wait *ended = NULL, *wait, *next_wait;
    struct order *order, *next;
    pthread_mutex_lock(&queue->lock);
    HASH_ITER (hh, queue->orders, order, next) {
        DL_FOREACH_SAFE (order->waits, wait, next_wait) {
            if (wait->deadline > now && !wait->waiter->has_failed)
                continue;
            if (wait->picture || order->state != ORDER_QUEUED)
                note_refusal(order);
            turn_away(order, wait, "has not drawn the tile yet", &ended);
        }
        if (order->state == ORDER_QUEUED && !order->waits && !order->retries &&
            order->rests_until <= now)
            remove_order(queue, order);
    }
    unlock_and_settle(queue, ended);
}

void order_queue_notice(struct order_queue *queue, const struct change *change)
{
    const struct season *season = &change->season;
    bool is_switch = change->kind == CHANGE_SEASON;
    bool is_invalidation =
        change->kind == CHANGE_PIXELS && name_is(&change->layer, queue->options.name.text);
    if (!(is_switch || is_invalidation) || !season->is_current || season->moment ||
        !name_is(&season->map, queue->options.map.text))
        return;
    pthread_mutex_lock(&queue->lock);
    queue->season = *season;
    for (struct order *order = queue->orders; order; order = order->hh.next) {
        struct area shown = window_footprint(tile_window(order->tile, TILE_BORDER));
        if (order->state != ORDER_QUEUED && (is_switch || areas_overlap(shown, change->area)))
            order->state = MAX(order->state, is_switch ? ORDER_OTHER_SEASON : ORDER_OUTDATED);
        if (is_switch)
            forget_failures(order);
    }
    pthread_mutex_unlock(&queue->lock);
}
