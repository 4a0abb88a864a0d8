#include "core/base/parallel.h"
#include "tests/support/model.h"
#include "tests/support/store/rig.h"
#include "tests/support/threads.h"

#include <pthread.h>

enum {
    ITEMS = 40
};

struct ordered_items {
    sem_t turns[ITEMS + 1];
    atomic_bool lane_is_busy[PARALLEL_MAX];
    atomic_int inner_items;
};

static void count_item(void *context, size_t item, int lane)
{
    (void)item, (void)lane;
    ++*(atomic_int *)context;
}

/* Each item waits for the one before it, as a source's parts do. */
static void run_in_order(void *context, size_t item, int lane)
{
    struct ordered_items *items = context;
    expect(!atomic_exchange(&items->lane_is_busy[lane], true), "lane %d is used twice", lane);
    sem_wait(&items->turns[item]);
    parallel_for(ITEMS, 1, count_item, &items->inner_items);
    items->lane_is_busy[lane] = false;
    sem_post(&items->turns[item + 1]);
}

TEST_ROWS(nested_loops_whose_items_wait_in_order_finish_with_or_without_helpers, 2)
{
    rig_start((struct rig_options){0}); /* The rig diverts the warning. */
    if (row)
        forbid_threads();
    struct ordered_items *items = scratch(sizeof *items);
    for (int i = 0; i <= ITEMS; i++)
        sem_init(&items->turns[i], 0, i == 0);
    parallel_for(ITEMS, 1, run_in_order, items);
    ck_assert_int_eq(items->inner_items, (int)(ITEMS * ITEMS));
}

static void meet(void *barrier, size_t item, int lane)
{
    (void)item, (void)lane;
    pthread_barrier_wait(barrier);
}

/* The barrier opens only when every core has an item at the same time. */
TEST(later_loops_use_every_core_without_starting_threads)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, core_count());
    parallel_for(core_count(), 1, meet, &barrier);
    forbid_threads();
    for (int i = 0; i < 100; i++)
        parallel_for(core_count(), 1, meet, &barrier);
}

TEST(a_large_write_is_stored_when_no_thread_can_be_started)
{
    struct rig *rig = rig_start((struct rig_options){0});
    forbid_threads();
    struct chunks land = speckled_block((struct area){0, 0, 32, 32}, 1);
    rig_write(rig, "world", land);
    struct image tile = await_image(ask_for(rig, tile_spec(1, 0, 0)));
    expect_same_image(tile, model_draw(model_of(land), (struct window){1, tile.area}), "the tile");
    if (core_count() > 1)
        expect_contains(read_file("core.log").data, "fewer cores");
}
