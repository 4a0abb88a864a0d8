/* A long import: its order, its progress and its priority. And what history costs. */
#include "tests/support/games/game_worlds.h"
#include "tests/support/games/nbt.h"
#include "tests/support/metrics.h"
#include "tests/support/store/stores.h"

#include "core/base/priority.h"
#include "core/source/kinds.h"
#include "core/sync/background.h"
#include "core/sync/syncer.h"
#include "tests/support/store/rig.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    REGIONS = 12
};

static const char *sand(int x, int y, int z)
{
    (void)x, (void)z;
    return y == 0 ? "sand" : NULL;
}

static void write_row_of_regions(void)
{
    struct bytes nbt = mc_chunk_nbt((struct mc_chunk){.blocks = sand});
    for (int region = 0; region < REGIONS; region++)
        WRITE_MCA("world/region", {32 * region + 9, 9, .nbt = nbt});
}

/* Parts get their ids in the order in which they are stored. */
TEST(the_land_around_the_spawn_and_the_players_comes_first)
{
    write_row_of_regions();
    write_dat("world/level.dat", "{'Data':{'SpawnX':5000,'SpawnY':64,'SpawnZ':256}}");
    write_dat("world/playerdata/00000000-0000-0000-0000-000000000001.dat",
              "{'Pos':[2100.5,64.5,256.5]}");
    run_chunkmap(0, "import", "world", "--db", STORE);
    ck_assert(sql_run_on(STORE,
                         "SELECT group_concat(name, ' ') LIKE 'r.9.0.mca r.4.0.mca r.10.0.mca"
                         " r.3.0.mca r.0.0.mca %' FROM (SELECT name FROM parts"
                         " WHERE layer != '' ORDER BY id)"));
}

TEST(progress_counts_the_chunks_that_are_there)
{
    write_row_of_regions();
    struct rig *rig = rig_start((struct rig_options){0});
    struct fault err;
    struct source source = {.layer = name_of(WORLD_LAYER)};
    source_set_path(&source, "world");
    struct sync_plan plan = {.map = name_of(RIG_MAP)};
    struct sync sync = sync_of_plan(rig->store, must(reader_open(rig->store->path, &err)), &plan);
    struct sync_meter meter = {0};
    struct sync_report report;
    sync.source = &source;
    sync.meter = &meter;
    expect(sync_run(&sync, &report, &err), "%s", err.message);
    ck_assert_int_eq(meter.chunks, REGIONS);
    ck_assert(meter.done == 1 && !meter.began);

    meter.began = clock_now() - 10 * SECOND;
    meter.done = 0.25;
    struct source_status status = source_status_of(&(struct source_progress){0}, &source, &meter);
    ck_assert(status.is_reading && status.seconds_left >= 30 && status.seconds_left < 60);
    free(status.path);
    sync_report_clear(&report);
    reader_close(sync.reader);
    source_clear(&source);
}

TEST(a_region_that_is_emptied_after_the_survey_is_tried_again)
{
    write_row_of_regions();
    struct fault err;
    struct source source = {.layer = name_of(WORLD_LAYER)};
    struct survey survey = {0};
    source_set_path(&source, "world");
    ck_assert(source_kind_named("minecraft")->survey(&source, &survey, &err));
    const struct part *part = survey.parts.items;
    write_file(part->path, NO_BYTES);
    ck_assert(!part->read(&source, part, &(struct sink){.area = AREA_EVERYWHERE}, &err));
    ck_assert_int_eq(err.kind, FAULT_BUSY);
    survey_clear(&survey);
    source_clear(&source);
}

static bool take_at_full_priority(struct sink *sink, struct patch *patch, struct fault *err)
{
    (void)patch, (void)err;
    sink->progress += !priority_is_low();
    return true;
}

static bool read_once_lowered(const struct source *source, const struct part *part,
                              struct sink *sink, struct fault *err)
{
    (void)source, (void)part;
    while (!priority_is_low())
        usleep(POLL_MICROSECONDS);
    return sink->take(sink, &(struct patch){0}, err);
}

TEST(only_the_decoding_of_a_long_run_steps_aside)
{
    if (getpriority(PRIO_PROCESS, 0) == 19)
        test_skip("the tests have the lowest priority already");
    unsetenv("CHUNKMAP_NICE");
    struct fault err;
    struct sink sink = {.take = take_at_full_priority};
    struct background *background = background_new(clock_now() + MILLISECOND);
    ck_assert(
        background_read(background, NULL, &(struct part){.read = read_once_lowered}, &sink, &err));
    background_free(background);
    ck_assert(sink.progress == 1 && !priority_is_low());
}

TEST(a_paused_source_is_not_read_again_until_it_changes)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    remove_tree("world/level.dat");
    run_chunkmap(0, "import", "world", "--db", STORE);
    world = (struct game_world){MINECRAFT, 2, 0, {1}};
    for (int region = 0; region < WORLD_REGIONS; region++)
        write_world_region(&world, region);
    expect_contains(run_chunkmap(1, "import", "world", "--db", STORE).log, "is paused");
    /* With nothing stored, judging it anew would find no loss. */
    sql_run_on(STORE, "DELETE FROM pages; UPDATE layers SET chunks = 0");
    expect_contains(run_chunkmap(1, "import", "world", "--db", STORE).log, "is paused");
    write_world_region(&world, 0);
    run_chunkmap(0, "import", "world", "--db", STORE);
}

TEST(the_size_of_history_counts_each_moments_layers)
{
    struct daemon *daemon = serve();
    struct buffer markers = {0};
    for (int i = 0; i < 30; i++)
        buffer_printf(&markers, "%c{'id':'m','x':1,'y':1,'layer':'player.%d'}", i ? ',' : '[', i);
    expect_status(post(daemon->admin, "/markers", json(text("%s]", bytes_from(&markers).data))),
                  200);
    for (int i = 0; i < 5; i++)
        expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    ck_assert_int_ge(metric(daemon, "history_bytes"), 30 * 5 * 40);
    for (int i = 1; i <= 5; i++)
        expect_status(del(daemon->admin, text("/moments/%d", i)), 204);
    ck_assert_int_eq(metric(daemon, "history_bytes"), 0);
    stop(daemon);
    expect_sound(STORE);
}
