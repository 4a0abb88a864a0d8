/* Each game goes through play, wipes, restores, trims and slow or broken uploads, with kills in
 * between. Every chunk that was ever served must still be in a season or a permanent moment. */
#include "tests/support/games/game_worlds.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

struct served_chunk {
    int x;
    struct bytes body;
    bool is_found;
};

struct story {
    uint64_t seed;
    struct daemon *daemon;
    struct game_world world, backup;
    size_t seasons;
    LIST(struct served_chunk) served;
};

static struct reply get_chunk(struct story *story, int x, const char *query)
{
    return get(story->daemon->admin,
               text("/chunks/%d/%d?%s", x, world_chunk_y(story->world.game), query));
}

static void maybe_kill(struct story *story)
{
    if (random_below(&story->seed, 3))
        return;
    usleep(random_below(&story->seed, 60) * 1000);
    stop_with(story->daemon, SIGKILL);
    story->daemon = serve("world");
}

static void play(struct story *story)
{
    struct game_world *world = &story->world;
    story->backup = *world;
    world->clock += 1000;
    int *chunks = &world->chunks[random_below(&story->seed, WORLD_REGIONS)];
    *chunks += *chunks < REGION_CHUNKS;
    write_game_world(world);
}

static void trim(struct story *story)
{
    int region = 1 + (int)random_below(&story->seed, WORLD_REGIONS - 1);
    story->world.chunks[region] /= 2;
    write_world_region(&story->world, region);
}

static void restore(struct story *story)
{
    story->world = story->backup;
    write_game_world(&story->world);
}

static void upload_brokenly(struct story *story)
{
    const char *path = world_region_path(story->world.game, 0);
    ck_assert_int_eq(truncate(path, (off_t)random_below(&story->seed, 2) * 100), 0);
    post(story->daemon->admin, "/invalidate", NO_BYTES);
    if (story->world.game != LUANTI) /* Its daemon is not ready while its one file is unreadable. */
        maybe_kill(story);
    write_world_region(&story->world, 0);
}

/* The old files may go one by one, or be overwritten, and the identity may come last. */
static void wipe(struct story *story)
{
    struct game_world *world = &story->world;
    uint32_t manner = random_below(&story->seed, 3);
    for (int region = 1; manner == 1 && region < 3; region++) {
        world->chunks[region] = 0;
        write_world_region(world, region);
        let_daemon_look(story->daemon);
    }
    *world = (struct game_world){world->game, world->seed + 1, 30, {1, 2, 0, 1}};
    if (manner) {
        remove_tree("world");
        write_file("world/readme", NO_BYTES);
        write_world_region(world, 0);
        post(story->daemon->admin, "/invalidate", NO_BYTES);
    }
    write_game_world(world);
    story->backup = *world;
    story->backup.clock = world->clock = OLD_CLOCK;
    story->seasons++;
}

static void note_served(struct story *story)
{
    while (post(story->daemon->admin, "/invalidate", NO_BYTES).status != 200)
        continue;
    ck_assert_uint_eq(json_array_size(seasons_of(story->daemon, "main")), story->seasons);
    for (int region = 0; region < WORLD_REGIONS; region++)
        for (int i = 0; i < REGION_CHUNKS; i++) {
            int x = world_chunk_x(region, i);
            struct reply reply = get_chunk(story, x, "");
            bool is_saved = i < story->world.chunks[region], is_served = reply.status == 200;
            expect(is_served == is_saved || (is_served && story->world.game == SEVEN_DAYS),
                   "chunk %d gives %d", x, reply.status);
            if (is_served)
                *list_add(&story->served) = (struct served_chunk){x, .body = reply.body};
        }
}

static void look_in(struct story *story, const char *query)
{
    for (int cell = 0; cell < WORLD_REGIONS * REGION_CHUNKS; cell++) {
        int x = world_chunk_x(cell / REGION_CHUNKS, cell % REGION_CHUNKS);
        struct bytes body = get_chunk(story, x, query).body;
        list_each (chunk, &story->served)
            chunk->is_found |= chunk->x == x && bytes_equal(chunk->body, body);
    }
}

/* Colours come round again, so a season's chunks are looked for before it is forgotten. */
static void expect_all_kept(struct story *story, size_t season)
{
    json_t *row = json_array_get(seasons_of(story->daemon, "main"), season), *moment;
    const char *key = json_string_value(json_object_get(row, "key"));
    look_in(story, text("season=%s", key));
    json_t *moments = permanent_moments(story->daemon, "main", key);
    size_t index;
    json_array_foreach (moments, index, moment)
        look_in(story, text("season=%s&at=%d", key,
                            (int)json_integer_value(json_object_get(moment, "id"))));
    list_each (chunk, &story->served)
        expect(chunk->is_found, "season %s has lost chunk %d", key, chunk->x);
    story->served.count = 0;
}

TEST_ROWS(no_chunk_is_ever_lost, GAMES)
{
    static void (*const events[])(struct story *) = {play, trim, restore, upload_brokenly, wipe};
    struct story story = {23 + row, .world = old_world(row), .backup = old_world(row),
                          .seasons = 1};
    write_game_world(&story.world);
    story.daemon = serve("world");
    note_served(&story);
    for (int step = 0; step < test_size(12, 200); step++) {
        size_t seasons = story.seasons;
        events[step < (int)COUNT(events) ? (uint32_t)step
                                         : random_below(&story.seed, COUNT(events))](&story);
        maybe_kill(&story);
        if (story.seasons > seasons) {
            let_daemon_look(story.daemon);
            expect_all_kept(&story, seasons - 1);
        }
        note_served(&story);
    }
    expect_all_kept(&story, story.seasons - 1);
    free(story.served.items);
    stop(story.daemon);
    expect_sound(STORE);
}
