/* An order queue stands for a generated layer, which is never stored. Those who need one of its
 * tiles wait here, without a thread, and a client takes the orders to the generator. A tile has one
 * order however many wait for it.
 *
 * Callers take turns, and each one's coarse tiles go first. An order that has failed rests, and is
 * tried again for those who were turned away. */
#pragma once

#include "core/base/clock.h"
#include "core/store/writer.h"
#include "core/tiles/picture.h"

enum {
    ORDERS_MAX = 2048,
    CALLER_ORDERS_MAX = 320 /* The largest overview needs 289 tiles. */
};

/* A waiter stands for one picture or write, and waits for all the tiles of that. */
struct waiter {
    uint64_t caller; /* Any number will do that tells callers apart. */
    micros patience;
    bool takes_stale;       /* An old tile will do if the new one is slow or fails. */
    bool outlasts_failures; /* It waits through a few failed attempts. */
    /* Any thread may call these, and they must not block. `is_wanted` is optional. */
    bool (*is_wanted)(struct waiter *waiter);
    void (*arrived)(struct waiter *waiter);

    atomic_int pending; /* Whoever takes this to 0 calls `arrived`. */
    atomic_bool has_failed;
    struct fault fault;
};

struct tile_wait {
    struct waiter *waiter;
    struct order_queue *queue;
    struct tile_id tile;
    struct picture *picture; /* The picture is a reference, or NULL. */
    bool is_stale;

    bool is_late; /* The wait began after a change that the open request may not show. */
    micros deadline;
    struct tile_wait *prev, *next;
};

struct generated_options {
    struct name map, name;
    struct extent bounds;
    struct tiles *tiles; /* Its pool keeps the tiles. Without one, each is ordered anew. */
    /* The client is woken under a lock when it has something new to do. */
    void (*wake)(void *client);
    void *client;
    /* If there is a writer, it announces the tiles that arrive after someone was turned away. */
    struct writer *writer;
};

struct order_queue *order_queue_new(const struct generated_options *options);
struct order_queue *order_queue_retain(struct order_queue *queue);
void order_queue_release(struct order_queue *queue);
/* Turns away all who wait now or later. The client must have stopped. */
void order_queue_close(struct order_queue *queue);

const struct generated_options *order_queue_options(const struct order_queue *queue);
/* Gives the pixels within its bounds, which are AREA_EVERYWHERE for an endless layer. */
struct area order_queue_area(const struct order_queue *queue, const struct season *season);
/* Call it before the pool hears of the change. */
void order_queue_notice(struct order_queue *queue, const struct change *change);
size_t order_queue_count_orders(struct order_queue *queue);

/* Gives the wait the tile that the pool has, which may be stale. */
void order_queue_look_up(struct tile_wait *wait);
/* Ends with waiter_settle(), now or later. `season` is the map's current one. */
void order_queue_wait(struct tile_wait *wait, const struct season *season);
void waiter_settle(struct waiter *waiter);

/* The rest of this file is for the client. Each request ends in a delivery or a failure. */
struct tile_request {
    struct tile_id tile;
    struct season season;
};

struct tile_failure {
    const char *reason; /* Anyone who may read the layer is told this. */
    micros retry_after; /* With 0, the pause grows with each failure. */
    bool pauses_all;
};

/* Returns false if no order is due. */
bool order_queue_next(struct order_queue *queue, struct tile_request *request);
void order_queue_deliver(struct order_queue *queue, struct tile_id tile, struct picture *picture);
void order_queue_fail(struct order_queue *queue, struct tile_id tile, struct tile_failure failure);
/* Turns away those whose deadline has passed, or who lack another tile anyway. Call it often while
 * there are orders. */
void order_queue_give_up(struct order_queue *queue, micros now);
