/* Stores of every released format, which tests/stores/add made, and files that are no store. */
#include "tests/support/api.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/disk.h"
#include "tests/support/store/stores.h"

#include <zlib.h>

enum {
    PRESENT_FORMAT = 6
};
static const int kept_formats[] = {3, 5, PRESENT_FORMAT};

static void unpack_store(int format)
{
    gzFile packed = gzopen(text("%s/tests/stores/format-%d.db.gz", SOURCE_FOLDER, format), "rb");
    expect(packed, "no store of format %d is kept; see tests/stores/add", format);
    struct bytes store = bytes_repeated(0, MIB);
    store.size = gzfread(store.data, 1, store.size, packed);
    ck_assert_int_eq(gzclose(packed), Z_OK);
    remove_store(STORE);
    write_file(STORE, store);
    ck_assert_int_eq(sql_run_on(STORE, "PRAGMA user_version"), format);
}

/* Its bytes are what `seq` prints from that number on. */
static struct chunk counting_chunk(int32_t x, int32_t y, int number)
{
    struct chunk chunk = {.x = x, .y = y};
    struct buffer lines = {0};
    while (lines.size < sizeof chunk.pixels)
        buffer_printf(&lines, "%d\n", number++);
    memcpy(chunk.pixels, bytes_from(&lines).data, sizeof chunk.pixels);
    return chunk;
}

static void expect_content(struct daemon *daemon, int format)
{
    expect_json(get(daemon->guest, "/info"), "{'content_key':'second'}");
    json_t *note = json_of(expect_status(get(daemon->guest, "/markers/token"), 200));
    const char *secret = json_string_value(json_object_get(note, "name"));
    switch_world(daemon, "initial");

    struct chunk corner = counting_chunk(-1, -1, 100);
    struct chunks world = CHUNKS(counting_chunk(0, 0, 1000), counting_chunk(1, 0, 5000), corner);
    expect_only(daemon->guest, "world", world);
    for (int level = 0; level < 6; level++) {
        struct image tile = get_tile(daemon->guest, (struct tile_id){level, 0, 0}, "");
        expect_same_image(tile, model_draw(model_of(world), (struct window){level, tile.area}),
                          "a tile");
    }
    expect_only(daemon->admin, "imported", CHUNKS(plain(2, 3, BLACK)));
    expect_only(client_new(daemon->origin, secret), "player.7", CHUNKS(corner));
    expect_json(get(daemon->guest, "/markers?area=10,0,11,1&q=cafe"),
                "{'markers':[{'name':'Café','x':1.5,'y':-2}]}");
    if (format == 3) /* It has no history and no players. */
        return;
    expect_json(get(daemon->admin, "/moments"), "{'moments':[{'id':1,'name':'before'},{'id':2}]}");
    ck_assert(bytes_equal(get(daemon->admin, "/chunks/0/1?format=rgba&at=1").body,
                          rgba_body(counting_chunk(0, 1, 7000))));
    expect_json(get(daemon->admin, "/markers/camp?at=1"), "{'x':3}");
    ck_assert(json_matches(layer_info(daemon->admin, "imported"),
                           "{'title':'Plan','reduce':'mean','floor':[0,8]}"));
    struct client *ann =
        client_new(daemon->origin, json_string_value(json_object_get(note, "description")));
    expect_json(get(ann, "/players"), "{'players':[{'name':'Ann'},{'id':'bob','ally':true}]}");
    write_chunks(daemon, "world", CHUNKS(plain(250, 0, RED)));
    /* Her wait for that land has long run out, except in format 5, where it had no end. */
    expect_only(ann, "player.ann", format == 5 ? CHUNKS(plain(250, 0, RED)) : NO_CHUNKS);
}

TEST(the_present_format_has_a_kept_store)
{
    stop(serve());
    ck_assert_int_eq(sql_run_on(STORE, "PRAGMA user_version"), PRESENT_FORMAT);
}

/* Gives what defines a store, a line each, without comments or white space. */
static const char *definitions_of(const char *path)
{
    struct buffer all = {0};
    sqlite3 *sqlite = sql_open(path);
    sqlite3_stmt *rows;
    sqlite3_prepare_v2(sqlite, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name", -1,
                       &rows, NULL);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        for (const char *at = (const char *)sqlite3_column_text(rows, 0); *at; at++) {
            if (text_starts_with(at, "--"))
                at += strcspn(at, "\n") - 1;
            else if (!strchr(" \n\"", *at))
                buffer_append(&all, at, 1);
        }
        buffer_append_text(&all, "\n");
    }
    sqlite3_finalize(rows);
    sqlite3_close(sqlite);
    return bytes_from(&all).data;
}

TEST_ROWS(the_migrations_arrive_at_the_described_schema, COUNT(kept_formats))
{
    unpack_store(kept_formats[row]);
    stop(serve());
    sql_run_on("described.db", read_file(SOURCE_FOLDER "/schema/store.sql").data);
    write_file("described", bytes_of(definitions_of("described.db")));
    write_file("migrated", bytes_of(definitions_of(STORE)));
    expect_contains(read_file("migrated").data, "CREATETABLEpages(");
    run_shell("diff described migrated >&2");
}

TEST_ROWS(a_store_of_each_format_is_served_and_written, COUNT(kept_formats))
{
    unpack_store(kept_formats[row]);
    struct daemon *daemon = serve();
    expect_content(daemon, kept_formats[row]);
    write_chunks(daemon, "player.8", CHUNKS(plain(0, 0, RED)));
    expect_only(grant(daemon, "'role':'read','layers':['player.8']"), "player.8",
                CHUNKS(plain(0, 0, RED)));
    expect_sound(STORE);
    ck_assert_int_eq(sql_run_on(STORE, "PRAGMA page_size"), 1024);
}

TEST(a_write_token_of_a_released_store_still_writes)
{
    unpack_store(3);
    sql_run_on(STORE, "UPDATE tokens SET may_write = 1");
    struct daemon *daemon = serve();
    json_t *note = json_of(get(daemon->guest, "/markers/token"));
    struct client *writer =
        client_new(daemon->origin, json_string_value(json_object_get(note, "name")));
    expect_status(put(writer, "/markers/m?layer=player.7", json("{'x':0,'y':0}")), 201);
}

TEST(an_older_store_is_backed_up_and_left_as_it_is)
{
    unpack_store(3);
    struct bytes before = read_file(STORE);
    run_chunkmap(0, "backup", "copy.db", "--db", STORE);
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "older format");
    ck_assert(bytes_equal(read_file(STORE), before));
    ck_assert_int_eq(sql_run_on("copy.db", "PRAGMA user_version"), 3);
}

static const struct {
    int format, error;
} upgrades[] = {{3, DISK_KILLS}, {3, ENOSPC}, {5, DISK_KILLS}};

TEST_ROWS(an_upgrade_that_ends_at_any_operation_is_done_again, COUNT(upgrades))
{
    struct disk *disk = disk_attach();
    int nth = 1, format = upgrades[row].format, refusals = 0;
    for (;; nth += test_size(17, 1)) {
        unpack_store(format);
        disk_break(disk, nth, (struct disk_fault){upgrades[row].error, true, ANY_OPERATION});
        struct process upgrade = process_start(ARGUMENTS("check", "--repair", "--db", STORE));
        struct outcome outcome = process_wait(&upgrade);
        if (!disk_mend(disk))
            break;
        if (strstr(outcome.log, "left in format 3, since upgrading takes")) {
            ck_assert_int_eq(sql_run_on(STORE, "PRAGMA user_version"), format);
            refusals++;
        }
        struct daemon *daemon = serve();
        expect_content(daemon, format);
        stop(daemon);
        expect_sound(STORE);
    }
    ck_assert_int_gt(nth, 10);
    ck_assert_int_eq(refusals > 0, upgrades[row].error == ENOSPC);
}

TEST(a_stored_picture_takes_the_mean_when_its_store_is_upgraded)
{
    unpack_store(3);
    sql_run_on(STORE, "UPDATE sources SET kind = 'picture', layer = 'world'");
    struct daemon *daemon = serve();
    ck_assert(json_matches(json_of(get(daemon->admin, "/info?season=initial")),
                           "{'layers':[{'reduce':'pick'},{'reduce':'pick'},{'reduce':'mean'}]}"));
    struct image fine = get_tile(daemon->admin, (struct tile_id){0, 0, 0}, "season=initial");
    pixel mean = model_mean((pixel[]){color_at(fine, 0, 1), color_at(fine, 1, 1),
                                      color_at(fine, 0, 0), color_at(fine, 1, 0)});
    expect_color(get_tile(daemon->admin, (struct tile_id){1, 0, 0}, "season=initial"), 0, 0, mean);
    expect_sound(STORE);
}

/* Leaves the change in the write-ahead log, as a crash does. */
static void change_in_log_only(const char *statements)
{
    sqlite3 *sqlite = sql_open(STORE);
    sqlite3_db_config(sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sql_run(sqlite, statements);
    sqlite3_close(sqlite);
}

static void expect_refused_untouched(const char *cause)
{
    write_map_file("7.map", 3, CHUNKS(plain(0, 0, RED)));
    const char *const *commands[] = {
        ARGUMENTS("serve", "--listen", "127.0.0.1:0", "--db", STORE),
        ARGUMENTS("import", "7.map", "--db", STORE),
        ARGUMENTS("check", "--db", STORE),
        ARGUMENTS("check", "--repair", "--db", STORE),
    };
    struct bytes store = read_file(STORE);
    struct bytes log = file_size(STORE "-wal") ? read_file(STORE "-wal") : NO_BYTES;
    for (size_t i = 0; i < COUNT(commands); i++) {
        expect_contains(process_run(1, commands[i]).log, cause);
        expect(bytes_equal(read_file(STORE), store), "%s changed the file", commands[i][0]);
        expect(log.size ? bytes_equal(read_file(STORE "-wal"), log) : !file_size(STORE "-wal"),
               "%s changed its log", commands[i][0]);
    }
}

TEST(a_file_that_is_no_database_is_refused_untouched)
{
    write_file(STORE, bytes_of("SQLite"));
    expect_refused_untouched("not a chunkmap store");
}

TEST(the_database_of_another_program_is_refused_untouched)
{
    change_in_log_only("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)");
    expect_refused_untouched("another program's");
}

TEST(a_store_of_a_newer_release_is_refused_untouched)
{
    unpack_store(PRESENT_FORMAT);
    sql_run_on(STORE, "PRAGMA user_version = 99");
    expect_refused_untouched("newer release");
}

TEST(a_store_that_a_newer_release_left_in_a_crash_is_refused_untouched)
{
    unpack_store(PRESENT_FORMAT);
    change_in_log_only("PRAGMA user_version = 99");
    expect_refused_untouched("newer release");
}

TEST(a_backup_that_lies_beside_the_log_of_a_crashed_store_is_refused_untouched)
{
    unpack_store(PRESENT_FORMAT);
    run_chunkmap(0, "backup", "copy.db", "--db", STORE);
    change_in_log_only("DELETE FROM pages");
    write_file(STORE, read_file("copy.db"));
    expect_refused_untouched(STORE "-wal");

    ck_assert_int_eq(remove(STORE "-wal"), 0);
    expect_content(serve(), PRESENT_FORMAT);
}
