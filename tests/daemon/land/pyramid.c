/* Random writes and deletions, after which every level must equal the model. A row is a seed. */
#include "tests/support/api.h"

#include <sys/param.h>

enum {
    SEEDS = 3,
    ROUNDS = 2,
    STEPS_PER_ROUND = 40,
    BATCH_MAX = 6,
    SPREAD = 5, /* in chunks, so that a spot spans several pages */
    LIMIT = 1 << 21,
};

/* In chunks: the origin, corners of the world, and a place where tiles of many levels meet. */
static const struct spot {
    int32_t x, y;
} spots[] = {{0, 0}, {-LIMIT, -LIMIT}, {LIMIT, LIMIT}, {LIMIT, -LIMIT}, {-1024, 4096}};

struct trial {
    uint64_t seed;
    struct daemon *daemon;
    struct model *model;
};

static int32_t roll(struct trial *trial, int32_t limit)
{
    return (int32_t)random_below(&trial->seed, limit);
}

static struct spot random_place(struct trial *trial)
{
    struct spot spot = spots[roll(trial, COUNT(spots))];
    int32_t x = spot.x + roll(trial, 2 * SPREAD) - SPREAD;
    int32_t y = spot.y + roll(trial, 2 * SPREAD) - SPREAD;
    return (struct spot){MAX(-LIMIT, MIN(x, LIMIT - 1)), MAX(-LIMIT, MIN(y, LIMIT - 1))};
}

/* From none or one visible pixel to all; with two colours, which tie, or with many. */
static struct chunk random_chunk(struct trial *trial)
{
    static const int32_t densities[] = {0, 1, 30, 256, 256};
    struct spot place = random_place(trial);
    struct chunk chunk = {.x = place.x, .y = place.y};
    int32_t density = densities[roll(trial, COUNT(densities))];
    bool has_two_colors = roll(trial, 2);
    for (int i = 0; i < CHUNK_PIXELS; i++) {
        pixel color = roll(trial, 1 << 24);
        color |= (pixel)roll(trial, 256) << 24;
        if (roll(trial, 256) < density)
            chunk.pixels[i] = !has_two_colors ? color : color & 1 ? RED : BLUE;
    }
    return chunk;
}

static void write_batch(struct trial *trial)
{
    struct chunk batch[BATCH_MAX];
    size_t count = 1 + roll(trial, BATCH_MAX);
    for (size_t i = 0; i < count; i++) {
        batch[i] = random_chunk(trial);
        model_write(trial->model, batch[i]);
    }
    write_chunks(trial->daemon, "world", (struct chunks){batch, count});
}

static void write_one(struct trial *trial)
{
    struct chunk chunk = random_chunk(trial);
    const char *path = text("/chunks/%d/%d?format=rgba", chunk.x, chunk.y);
    expect_json(put(trial->daemon->admin, path, rgba_body(chunk)),
                text("{'changed':%d}", model_write(trial->model, chunk)));
}

static void delete_area(struct trial *trial)
{
    struct spot place = random_place(trial);
    struct area area;
    area.west = 16 * place.x - roll(trial, 40);
    area.south = 16 * place.y - roll(trial, 40);
    area.east = 16 * place.x + 1 + roll(trial, 40);
    area.north = 16 * place.y + 1 + roll(trial, 40);
    const char *path =
        text("/chunks?area=%d,%d,%d,%d", area.west, area.south, area.east, area.north);
    expect_json(del(trial->daemon->admin, path),
                text("{'changed':%d}", model_erase(trial->model, area)));
}

/* The tiles that meet at the spot, or the one that holds it: each against the model, and each
 * border against the neighbours, with soft fog too. */
static void check_spot(struct trial *trial, struct spot spot, int level)
{
    int32_t last = (1 << (17 - level)) - 1;
    int32_t west = MAX((spot.x - SPREAD) >> (4 + level), -last - 1);
    int32_t south = MAX((spot.y - SPREAD) >> (4 + level), -last - 1);
    struct image hard[4], soft[4];
    int count = 0;
    for (int32_t y = south; y <= MIN((spot.y + SPREAD) >> (4 + level), last); y++)
        for (int32_t x = west; x <= MIN((spot.x + SPREAD) >> (4 + level), last); x++, count++) {
            struct tile_id tile = {level, x, y};
            const char *name = text("tile %d/%d/%d", level, x, y);
            hard[count] = get_tile(trial->daemon->guest, tile, "");
            soft[count] =
                level < 4 ? get_tile(trial->daemon->guest, tile, "fog=soft") : hard[count];
            struct window window = {level, hard[count].area};
            expect_same_image(hard[count], model_draw(trial->model, window), name);
            for (int other = 0; other < count; other++) {
                expect_agreement(hard[count], hard[other], text("the border of %s", name));
                expect_agreement(soft[count], soft[other], text("the soft border of %s", name));
            }
        }
    ck_assert_int_gt(count, 0);
}

static void check_everything(struct trial *trial)
{
    expect_layer(trial->daemon->guest, "world", trial->model->chunks.count,
                 model_bounds(trial->model));
    for (int level = 0; level <= 17; level++)
        for (size_t i = 0; i < COUNT(spots); i++)
            check_spot(trial, spots[i], level);
}

TEST_ROWS(every_level_and_border_equals_the_model, SEEDS)
{
    static void (*const steps[])(struct trial *) = {write_batch, write_batch, write_one,
                                                    delete_area};
    struct trial trial = {row + 1, serve(), model_of(NO_CHUNKS)};
    /* Later rounds meet a full pool, so they also show that each change reaches its tiles. */
    for (int round = 0; round < ROUNDS; round++) {
        for (int step = 0; step < STEPS_PER_ROUND; step++)
            steps[roll(&trial, COUNT(steps))](&trial);
        ck_assert_uint_gt(trial.model->chunks.count, 10);
        check_everything(&trial);
    }

    expect_json(del(trial.daemon->admin, "/chunks?area=all"),
                text("{'changed':%d}", model_erase(trial.model, AREA_EVERYWHERE)));
    check_everything(&trial);
}

/* Equal pages of one write share their reduction, which must not cross from one rule to another. */
TEST(layers_that_are_written_together_keep_their_own_rules)
{
    static const char *const rules[] = {"pick", "mean"};
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(rules); i++)
        for (int copy = 0; copy < 3; copy++) {
            const char *layer = text("%s%d", rules[i], copy);
            write_chunks(daemon, layer, CHUNKS(plain(0, 0, RED)));
            struct request choice = {"PATCH", text("/layers/%s", layer),
                                     .body = json(text("{'reduce':'%s'}", rules[i]))};
            expect_status(ask(daemon->admin, choice), 200);
        }
    for (int seed = 1; seed <= 2; seed++) {
        struct chunks land = speckled_block((struct area){0, 0, 5, 5}, seed);
        write_chunks(daemon, "pick0", land);
        write_chunks(daemon, "mean0", land);
        write_chunks(daemon, "pick1,pick2,mean1,mean2", land);
        for (struct tile_id tile = {1, 0, 0}; tile.level <= 3; tile.level++)
            for (size_t i = 0; i < COUNT(rules); i++)
                for (int copy = 1; copy < 3; copy++)
                    expect_same_image(
                        get_tile(daemon->admin, tile, text("layers=%s%d", rules[i], copy)),
                        get_tile(daemon->admin, tile, text("layers=%s0", rules[i])), rules[i]);
    }
}
