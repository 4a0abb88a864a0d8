#include "core/sync/part_reader.h"
#include "core/sync/patch_writer.h"
#include "core/sync/watch.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/rig.h"

#include <unistd.h>

enum {
    PLAYERS = 5
};

static struct sync_report run(const struct sync *sync)
{
    struct sync_report report;
    struct fault err;
    expect(sync_run(sync, &report, &err), "%s", err.message);
    return report;
}

/* With no time to it, each slice reads one part, so following gets a turn after each. */
TEST(a_reread_in_slices_reads_each_part_once)
{
    for (int i = 0; i < PLAYERS; i++)
        write_regions(text("save/Player/%d", i), CHUNKS(plain(i, 0, RED)));
    struct rig *rig = rig_start((struct rig_options){0});
    struct fault err;
    struct source source = {.layer = name_of(WORLD_LAYER)};
    source_set_path(&source, "save");
    struct layer_list layers = {1, {name_of(WORLD_LAYER)}};
    text_list done = {0};
    struct sync sync = {rig->store,
                        must(reader_open(rig->store->path, &err)),
                        name_of(RIG_MAP),
                        &source,
                        .reread = &(struct reread_scope){EXTENT_EVERYWHERE, .layers = &layers},
                        .parts_done = &done,
                        .season_rules = &(struct season_rules){0}};
    for (int i = 0; i < PLAYERS; i++) {
        struct sync_report report = run(&sync);
        ck_assert_int_eq(report.is_unfinished, i < PLAYERS - 1);
        ck_assert_int_eq(report.changed, 1);
        ck_assert_uint_eq(report.parts_done.count, 1);
        *list_add(&done) = text_copy(report.parts_done.items[0]);
        text_list_sort(&done);
        sync_report_clear(&report);
    }
    ck_assert_uint_eq(count_visible(await_image(ask_for(rig, tile_spec(0, 0, 0)))),
                      (size_t)PLAYERS * 256);
    text_list_clear(&done);
    reader_close(sync.reader);
    source_clear(&source);
}

TEST(a_slice_reads_for_at_least_as_long_as_it_was_prepared)
{
    ck_assert_int_eq(slice_end(500, 1000, 1010), 1510);
    ck_assert_int_eq(slice_end(500, 1000, 4000), 7000);
}

static bool is_region(const char *name)
{
    return text_has_ending(name, ".7rm");
}

/* The system has queued an event by the time that its cause returns. */
TEST(a_watch_wakes_only_for_folders_links_and_the_files_that_matter)
{
    struct fault err;
    struct watch *watch = must(watch_new(&err));
    text_list folders = {(char *[]){"."}, 1, 1};
    ck_assert(watch_add(watch, &folders, is_region));
    write_file("7.tmp", NO_BYTES);
    ck_assert_int_eq(rename("7.tmp", "7.ttp"), 0);
    ck_assert(!watch_wait(watch, 0));
    ck_assert_int_eq(rename("7.ttp", "r.0.0.7rm"), 0);
    ck_assert(watch_wait(watch, 0));
    ck_assert_int_eq(mkdir("7.old", 0755), 0);
    ck_assert(watch_wait(watch, 0));
    ck_assert_int_eq(symlink("7.old", "7"), 0);
    ck_assert(watch_wait(watch, 0));

    ck_assert(!watch_add(watch, &folders, NULL));
    ck_assert(!watch_add(watch, &folders, is_region));
    write_file("7.ttp", NO_BYTES);
    ck_assert(watch_wait(watch, 0));
    watch_free(watch);
}

static void write_then_replace(void *erased, struct txn *txn)
{
    struct run run = {&(struct sync){.map = name_of(RIG_MAP)}, .kind = &(struct source_kind){0},
                      .source.layer = name_of(WORLD_LAYER)};
    season_followed(txn->db, RIG_MAP, &run.season);
    struct chunk chunks[] = {plain(0, 0, RED), plain(1, 0, RED)};
    struct area first = area_of_cell(0, 0, CHUNK_SHIFT);
    struct patch_write write = {
        &run, {run.source.layer, .chunks = {chunks, 2, 2}}, .area = AREA_EVERYWHERE};
    patch_write_apply(&write, txn);
    write.patch = (struct patch){run.source.layer, .replaced = {&first, 1, 1}};
    *(int64_t *)erased = patch_write_apply(&write, txn).changed;
}

TEST(a_patch_replaces_what_an_earlier_one_of_its_transaction_wrote)
{
    struct rig *rig = rig_start((struct rig_options){0});
    struct fault err;
    int64_t erased = 0;
    expect(writer_run(rig->store->writer, write_then_replace, &erased, &err), "%s", err.message);
    ck_assert_int_eq(erased, 1);
    ck_assert_uint_eq(count_visible(await_image(ask_for(rig, tile_spec(0, 0, 0)))), 256);
}
