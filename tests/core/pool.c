#include "core/tiles/pool.h"
#include "tests/support/store/rig.h"

/* Pictures here are known by the x of their tile. */
static struct picture_key *key_of(int x)
{
    struct picture_key *key = scratch(sizeof *key);
    struct picture_spec spec = tile_spec(0, x, 0);
    picture_key_init(key, &spec);
    return key;
}

static struct picture *picture_of(int x, size_t size)
{
    struct picture *picture = allocate_zeroed(1, sizeof *picture + size);
    *picture = (struct picture){.references = 1, .window = key_of(x)->framing.window, .size = size};
    return at_end((void (*)(void *))picture_release, picture);
}

static void empty_pool(void *pool)
{
    pool_drop_map(pool, NULL);
}

static struct pool *pool_for(size_t count, size_t size)
{
    struct pool *pool = at_end(empty_pool, scratch(sizeof *pool));
    pool->budget = count * pool_cost(key_of(0), picture_of(0, size));
    return pool;
}

static void put(struct pool *pool, int x, size_t size)
{
    pool_put(pool, key_of(x), picture_of(x, size), false);
}

/* Counts as a use. */
static bool holds(struct pool *pool, int x)
{
    bool is_old;
    return pool_find(pool, key_of(x), &is_old);
}

TEST(the_least_recently_used_picture_goes_first)
{
    struct pool *pool = pool_for(3, 1000);
    put(pool, 1, 1000);
    put(pool, 2, 1000);
    put(pool, 3, 1000);
    ck_assert(holds(pool, 1));

    put(pool, 4, 1000);
    ck_assert(!holds(pool, 2));
    put(pool, 5, 1000);
    ck_assert(!holds(pool, 3));
    ck_assert(holds(pool, 1) && holds(pool, 4) && holds(pool, 5));
    ck_assert_uint_eq(pool->evictions, 2);
}

TEST(a_large_picture_pushes_out_only_what_it_must)
{
    struct pool *pool = pool_for(3, 1000);
    for (int x = 1; x <= 3; x++)
        put(pool, x, 1000);
    put(pool, 4, 2000);
    ck_assert(!holds(pool, 1) && !holds(pool, 2) && holds(pool, 3) && holds(pool, 4));
}

TEST(a_picture_larger_than_the_pool_pushes_out_nothing)
{
    struct pool *pool = pool_for(3, 1000);
    put(pool, 1, 1000);
    put(pool, 2, pool->budget);
    ck_assert(holds(pool, 1) && !holds(pool, 2));
}

TEST(the_pool_never_holds_more_bytes_than_its_budget)
{
    struct pool *pool = pool_for(10, 1000);
    uint64_t seed = 3;
    for (int step = 0; step < 200; step++) {
        int newest = (int)random_below(&seed, 20);
        put(pool, newest, random_below(&seed, 4000));
        size_t bytes = 0;
        for (int x = 0; x < 20; x++) {
            bool is_old;
            struct picture *picture = pool_find(pool, key_of(x), &is_old);
            bytes += picture ? pool_cost(key_of(x), picture) : 0;
        }
        ck_assert_uint_eq(pool->used, bytes);
        ck_assert_uint_le(bytes, pool->budget);
    }
    ck_assert_uint_gt(pool->evictions, 0);
}

TEST(an_evicted_picture_lives_on_for_its_holder)
{
    struct pool *pool = pool_for(1, 1000);
    struct picture *held = picture_of(1, 1000);
    pool_put(pool, key_of(1), held, false);
    ck_assert_int_eq(held->references, 2);
    put(pool, 2, 1000);
    ck_assert_int_eq(held->references, 1);
}

TEST(an_old_picture_never_replaces_a_current_one)
{
    struct pool *pool = pool_for(3, 1000);
    struct picture *current = picture_of(1, 1000);
    pool_put(pool, key_of(1), current, false);
    pool_put(pool, key_of(1), picture_of(1, 1000), true);
    bool is_old;
    ck_assert_ptr_eq(pool_find(pool, key_of(1), &is_old), current);
    ck_assert(!is_old);
}

TEST(tiles_stay_within_the_bytes_they_were_given)
{
    struct rig *rig = rig_start((struct rig_options){.pool_bytes = 10000});
    for (int x = 0; x < 40; x++) {
        await_image(ask_for(rig, tile_spec(0, x, 0)));
        ck_assert_uint_le(tiles_count(rig->tiles).pool_bytes, 10000);
    }
    ck_assert(ask_for(rig, tile_spec(0, 39, 0))->was_immediate);
    ck_assert(!ask_for(rig, tile_spec(0, 0, 0))->was_immediate);
}

/* Overviews here are known by their largest side. */
static struct picture_key *overview_key(int side)
{
    struct picture_key *key = key_of(0);
    key->framing = (struct framing){.kind = FRAME_BOUNDS, .max_side = side};
    return key;
}

static bool put_overview(struct pool *pool, int side, size_t size)
{
    bool is_old;
    pool_put(pool, overview_key(side), picture_of(0, size), false);
    return pool_find(pool, overview_key(side), &is_old);
}

TEST(overviews_take_a_third_of_the_room_from_tiles_at_most)
{
    struct pool *pool = pool_for(90, 10000);
    for (int x = 0; x < 90; x++)
        put(pool, x, 10000);
    for (int side = 1; side <= 14; side++)
        ck_assert(put_overview(pool, side, 100000));
    ck_assert(!put_overview(pool, 15, 500000));
    for (int x = 30; x < 90; x++)
        expect(holds(pool, x), "tile %d is gone", x);
}

TEST(overviews_may_use_free_room_and_give_it_back_first)
{
    struct pool *pool = pool_for(90, 10000);
    put(pool, 0, 10000);
    ck_assert(put_overview(pool, 1, 800000));
    for (int x = 1; x < 90; x++)
        put(pool, x, 10000);
    ck_assert(holds(pool, 0));
    ck_assert_uint_eq(pool->used_by_overviews, 0);
}

static struct area random_area(uint64_t *seed, int side_max)
{
    int32_t west = (int32_t)random_below(seed, 8000) - 4000,
            south = (int32_t)random_below(seed, 8000) - 4000;
    return (struct area){west, south, west + 1 + (int32_t)random_below(seed, side_max),
                         south + 1 + (int32_t)random_below(seed, side_max)};
}

/* The picture is of any level and size, and shows the layer `a`, or `b`, or both. */
static struct picture_key *put_at_random(struct pool *pool, uint64_t *seed)
{
    struct picture_spec spec =
        tile_spec((int)random_below(seed, LEVEL_MAX + 1) >> random_below(seed, 5), 0, 0);
    struct window *window = &spec.framing.window;
    window->area =
        area_grow(area_cells(random_area(seed, 1 << random_below(seed, 12)), window->level), 1);
    int first = (int)random_below(seed, 2);
    spec.scene.layers =
        (struct layer_list){.count = 1 + (int)random_below(seed, 2),
                            .names = {name_of(first ? "a" : "b"), name_of(first ? "b" : "a")}};
    spec.scene.soft_fog = random_below(seed, 2);
    spec.scene.choice.season = 1;
    struct picture_key *key = scratch(sizeof *key);
    picture_key_init(key, &spec);
    struct picture *picture = picture_of(0, 0);
    picture->window = *window;
    bool is_old;
    if (pool_find(pool, key, &is_old))
        return put_at_random(pool, seed);
    pool_put(pool, key, picture, false);
    return key;
}

TEST(changes_mark_exactly_the_pictures_that_they_touch)
{
    struct pool *pool = pool_for(1, 8 * MIB);
    struct picture_key *keys[300];
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT(keys); i++)
        keys[i] = put_at_random(pool, &seed);
    for (int round = 0; round < 200; round++) {
        struct change one = {.season.id = 1,
                             .layer = name_of("a"),
                             .area = random_area(&seed, 1 << round % 18),
                             .moves_fog = true},
                      other = {
                          .season.id = 1, .layer = name_of("b"), .area = random_area(&seed, 16)};
        const struct change *changes[] = {&one, &other};
        size_t counted = pool_count_touched(pool, changes, 2), old = 0;
        pool_mark_old(pool, changes, 2);
        for (size_t i = 0; i < COUNT(keys); i++) {
            struct area footprint = picture_key_footprint(keys[i]);
            bool is_old;
            struct picture *picture = pool_find(pool, keys[i], &is_old);
            expect(is_old == (picture_key_is_touched(keys[i], footprint, &one) ||
                              picture_key_is_touched(keys[i], footprint, &other)),
                   "round %d marked picture %zu wrongly", round, i);
            old += is_old;
            if (is_old)
                pool_put(pool, keys[i], picture, false);
        }
        ck_assert_uint_gt(old, 0);
        ck_assert_uint_eq(counted, old);
    }
}
