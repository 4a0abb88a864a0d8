/* Moments, and reading the past. core/history.c tries the store's rules at random. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/nbt.h"
#include "tests/support/games/saves.h"
#include "tests/support/metrics.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

#define OFTEN "'every_minutes':0.01"

static int take_moment(struct daemon *daemon, const char *body)
{
    struct reply reply = expect_status(post(daemon->admin, "/moments", json(body)), 201);
    return (int)json_integer_value(json_object_get(json_of(reply), "id"));
}

static json_t *moments_of(struct daemon *daemon)
{
    return json_object_get(json_of(expect_status(get(daemon->admin, "/moments"), 200)), "moments");
}

static void await_moments(struct daemon *daemon, const char *pattern)
{
    while (!json_matches(moments_of(daemon), pattern))
        usleep(10 * POLL_MICROSECONDS);
}

/* The pixel at the origin, at a fine and at a coarse level. */
static void expect_origin(struct client *client, const char *query, pixel color)
{
    expect_color(get_tile(client, (struct tile_id){0, 0, 0}, query), 0, 0, color);
    expect_color(get_tile(client, (struct tile_id){3, 0, 0}, query), 0, 0, color);
}

static void paint_origin(struct daemon *daemon, pixel color)
{
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, color)));
}

static const char *const reads[] = {
    "/tiles/0/0/0?fog=soft",
    "/tiles/5/0/0?",
    "/overview?",
    "/view?x=8&y=8&span=64",
    "/xyz/17/65536/65535?",
    "/map/4/0/0?",
    "/chunks/0/0?",
    "/markers?",
    "/markers?q=camp",
    "/markers?from=0,0&area=0,0,99,99",
    "/markers/camp?",
};

static void settle(struct daemon *daemon, int age)
{
    write_chunks(daemon, "world", CHUNKS(speckled(0, 0, age), speckled(age + 1, 0, age)));
    expect_status(
        post(daemon->admin, "/markers",
             json(text("[{'id':'camp','x':%d,'y':1},{'id':'m%d','x':9,'y':9}]", age, age))),
        200);
}

/* Every time is in the pool by the second pass, and each is asked for with the others' ETags. */
TEST(every_read_of_the_past_answers_as_the_present_did_then)
{
    static const char *const times[] = {"&season=initial&at=1", "&season=initial", "&at=3", ""};
    struct reply then[COUNT(times)][COUNT(reads)];
    struct daemon *daemon = serve();
    for (size_t age = 0; age < COUNT(times); age++) {
        if (age == 2)
            switch_world(daemon, "second");
        settle(daemon, (int)age);
        for (size_t i = 0; i < COUNT(reads); i++)
            then[age][i] = expect_status(get(daemon->admin, reads[i]), 200);
        if (age % 2 == 0)
            ck_assert_int_eq(take_moment(daemon, ""), age + 1);
    }
    for (size_t pass = 1; pass < COUNT(times); pass++)
        for (size_t age = 0; age < COUNT(times); age++)
            for (size_t i = 0; i < COUNT(reads); i++) {
                const char *path = text("%s%s", reads[i], times[age]);
                const char *other = header(then[(age + pass) % COUNT(times)][i], "ETag");
                struct reply reply =
                    ask(daemon->admin, (struct request){"GET", path,
                                                        .headers = {text("If-None-Match: %s",
                                                                         other ? other : "\"\"")}});
                expect(bytes_equal(expect_status(reply, 200).body, then[age][i].body),
                       "%s has changed", path);
            }
    expect_header(get(daemon->admin, "/tiles/0/0/0?season=initial"), "X-Content-Key", "initial");
    expect_json(get(daemon->admin, "/info?season=initial&at=1"),
                "{'content_key':'initial','at':1,'layers':[{'chunks':2,'bounds':[0,0,32,16]}]}");
    expect_json(get(daemon->guest, "/info"), "{'content_key':'second'}");
    expect_problem(get(daemon->admin, "/tiles/0/0/0?at=1"), 404, "no moment 1");
    expect_problem(get(daemon->admin, "/tiles/0/0/0?season=third"), 404, "third");
}

TEST(a_write_outdates_no_picture_of_a_moment_but_those_of_its_season)
{
    struct daemon *daemon = serve();
    paint_origin(daemon, RED);
    take_moment(daemon, "");
    expect_origin(daemon->admin, "at=1", RED);
    expect_origin(daemon->admin, "season=initial", RED);
    paint_origin(daemon, BLUE);
    double renders = metric(daemon, "renders_total");
    expect_origin(daemon->admin, "at=1", RED);
    expect_metric(daemon, "renders_total", renders);
    expect_origin(daemon->admin, "season=initial", BLUE);
}

TEST(a_moment_has_no_live_markers_and_a_deleted_one_is_gone_from_the_pool_too)
{
    struct daemon *daemon = serve();
    paint_origin(daemon, RED);
    expect_status(put(daemon->admin, "/markers/walker", json("{'x':1,'y':1,'ttl':600}")), 201);
    take_moment(daemon, "{'name':'Day <1>'}");
    expect_json(get(daemon->admin, "/markers?at=1"), "{'markers':[]}");
    expect_status(get(daemon->admin, "/markers/walker?at=1"), 404);
    ck_assert(json_matches(moments_of(daemon), "[{'id':1,'name':'Day <1>','permanent':true}]"));
    paint_origin(daemon, BLUE);
    expect_origin(daemon->admin, "at=1", RED);
    ck_assert(metric(daemon, "history_bytes") > 0);

    expect_status(del(daemon->admin, "/moments/1"), 204);
    expect_problem(get(daemon->admin, "/tiles/0/0/0?at=1"), 404, "no moment 1");
    expect_problem(del(daemon->admin, "/moments/1"), 404, "no moment 1");
    expect_problem(del(daemon->admin, "/moments/2030-01-01"), 404, "number");
    expect_metric(daemon, "history_bytes", 0);
    ck_assert_int_eq(take_moment(daemon, "{}"), 2);
    expect_problem(post(daemon->admin, "/moments", json("{'name':'a\\nb'}")), 400, "one line");
    expect_problem(post(daemon->admin, "/moments", json("{'time':1}")), 400, "time");
}

TEST_ROWS(the_past_needs_a_token_unless_it_is_public, 2)
{
    struct daemon *daemon = serve(row ? "--public-history" : NULL);
    settle(daemon, 0);
    write_chunks(daemon, "secret", CHUNKS(plain(0, 0, RED)));
    take_moment(daemon, "");
    switch_world(daemon, "second");
    struct client *reader = grant(daemon, "'role':'read','layers':['other']");
    static const char *const others[] = {"/info?", "/moments?", "/changes?since=1",
                                         "/tilejson.json?"};
    for (size_t i = 0; i < COUNT(reads) + COUNT(others); i++) {
        const char *path =
            text("%s&season=initial&at=1", i < COUNT(reads) ? reads[i] : others[i - COUNT(reads)]);
        expect_status(get(reader, path), 200);
        struct reply reply = get(daemon->guest, path);
        if (row)
            expect_status(reply, 200);
        else
            expect_problem(reply, strstr(path, "/map/") ? 403 : 401, "public_history");
    }
    expect_status(get(daemon->guest, "/moments"), row ? 200 : 401);
    expect_status(get(daemon->guest, "/info?at=99"), row ? 404 : 401);
    expect_status(get(daemon->guest, "/info?season=second"), 200);
    expect_status(get(daemon->guest, "/tiles/0/0/0?season=initial&layers=secret"), 401);
    expect_status(get(reader, "/tiles/0/0/0?season=initial&layers=secret"), 403);
    expect_contains(header(get(reader, "/tiles/0/0/0?season=initial"), "Cache-Control"), "private");
    expect_status(post(reader, "/moments", NO_BYTES), 403);
    expect_contains(
        get(reader, "/tilejson.json?season=initial&at=9999-01-01T00:00:00%2B01:00").body.data,
        ".png?at=9999-01-01T00:00:00%2B01:00&season=initial\"");
}

TEST(the_admin_can_forget_land_in_every_moment)
{
    struct daemon *daemon = serve();
    for (int i = 0; i < 3; i++) {
        write_chunks(daemon, "world", CHUNKS(plain(0, 0, i ? RED : BLUE), speckled(1, 0, i)));
        take_moment(daemon, "");
        expect_origin(daemon->admin, text("at=%d", i + 1), i ? RED : BLUE);
    }
    expect_json(del(daemon->admin, "/chunks?area=0,0,16,16"), "{'changed':1}");
    const char *path = "/chunks?area=0,0,16,16&history=1";
    expect_problem(del(grant(daemon, "'role':'write','layers':['*']"), path), 403, "admin");
    struct stream *stream = listen_to(daemon->admin, "");
    expect_json(del(daemon->admin, path), "{'changed':3}");
    for (int i = 0; i < 3; i++) {
        expect_origin(daemon->admin, text("at=%d", i + 1), FOG);
        ck_assert(bytes_equal(get(daemon->admin, text("/chunks/1/0?at=%d", i + 1)).body,
                              rgb555_body(speckled(1, 0, i))));
    }
    ck_assert_str_eq(events_so_far(stream, daemon, "world"), "");
    expect_sound(STORE);
}

TEST(changes_are_exactly_the_chunks_that_differ)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','scale':2}]}");
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 4, 4}, 1));
    take_moment(daemon, "");
    struct chunk touched = speckled(1, 2, 1);
    touched.pixels[77] ^= 8;
    write_chunks(daemon, "world", CHUNKS(touched, plain(3, 3, RED), plain(-1, 0, RED)));
    write_chunks(daemon, "other", CHUNKS(plain(2, 2, RED)));
    take_moment(daemon, "");
    write_chunks(daemon, "world", CHUNKS(speckled(3, 3, 1), plain(0, 0, FOG)));

    static const char *const cases[][2] = {
        {"since=1&at=2", "3,'areas':[[-32,0,0,32],[32,64,64,96],[96,96,128,128]]"},
        {"since=2&at=1&area=0,0,40,70", "1,'areas':[[32,64,64,96]]"},
        {"since=1", "3,'areas':[[-32,0,0,32],[0,0,32,32],[32,64,64,96]]"},
        {"since=1&layers=world,other&area=0,32,999,999", "2,'areas':[[32,64,96,96]]"},
        {"since=2&at=2", "0,'areas':[]"},
        {"since=1&layers=none", "0,'areas':[]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_json(get(daemon->admin, text("/changes?%s", cases[i][0])),
                    text("{'next':null,'chunks':%s}", cases[i][1]));
    expect_problem(get(daemon->admin, "/changes"), 400, "since");
    expect_problem(get(daemon->admin, "/changes?since=yesterday"), 400, "not a date");
    expect_problem(get(daemon->admin, "/changes?since=1&cursor=-1"), 400, "cursor");
}

/* The more layers a request names, the fewer places are in one page of the reply. */
TEST(changes_come_in_pages_that_hold_each_chunk_once)
{
    enum {
        PLACES = 300
    };
    struct daemon *daemon = serve();
    take_moment(daemon, "");
    struct chunk *chunks = scratch(PLACES * sizeof *chunks);
    for (int i = 0; i < PLACES; i++)
        chunks[i] = plain(4 * (i % 20), 4 * (i / 20), RED);
    write_chunks(daemon, "l0", (struct chunks){chunks, 200});
    write_chunks(daemon, "l1", (struct chunks){chunks + 100, 200});
    const char *layers = "l0", *cursor = "";
    for (int i = 1; i < 32; i++)
        layers = text("%s,l%d", layers, i);
    struct model *unseen = model_of((struct chunks){chunks, PLACES});
    int pages = 0;
    for (; cursor; pages++) {
        const char *path = text("/changes?since=1&layers=%s&cursor=%s", layers, cursor);
        json_t *page = json_of(expect_status(get(daemon->admin, path), 200)), *edges;
        size_t index;
        json_array_foreach (json_object_get(page, "areas"), index, edges) {
            struct area area;
            json_unpack(edges, "[iiii]", &area.west, &area.south, &area.east, &area.north);
            ck_assert_int_eq(model_erase(unseen, area), 1);
        }
        ck_assert_int_eq(json_integer_value(json_object_get(page, "chunks")), index);
        cursor = json_string_value(json_object_get(page, "next"));
    }
    ck_assert_int_gt(pages, 2);
    ck_assert_int_eq(unseen->chunks.count, 0);
}

TEST(a_moment_is_taken_unasked_only_of_a_map_that_has_changed)
{
    struct daemon *daemon =
        serve_config("{'history':{" OFTEN "},'maps':[{'id':'main'},{'id':'other'}]}");
    struct bytes red = rgb555_body(plain(0, 0, RED));
    expect_status(put(daemon->admin, "/maps/main/chunks/0/0", red), 200);
    await_moments(daemon, "[{'id':1,'name':null,'permanent':false}]");
    expect_status(put(daemon->admin, "/maps/main/chunks/0/0", red), 200);
    expect_status(put(daemon->admin, "/maps/main/markers/a", json("{'x':1,'y':1,'ttl':99}")), 201);
    /* The other map's second moment shows that this one has been due for a while. */
    for (int x = 1; x <= 2; x++) {
        expect_status(put(daemon->admin, "/maps/other/markers/a", json(text("{'x':%d,'y':1}", x))),
                      x == 1 ? 201 : 200);
        while (metric(daemon, "history_moments") < 1 + x)
            usleep(10 * POLL_MICROSECONDS);
    }
    ck_assert(json_matches(moments_of(daemon), "[{'id':1}]"));
    expect_origin(daemon->admin, "at=1", RED);
}

TEST_ROWS(a_season_ends_with_a_moment_unless_history_is_off, 3)
{
    write_config(row == 2 ? "{'history':false}" : "{}");
    struct daemon *daemon = serve("--config", CONFIG, row == 1 ? "--no-history" : NULL);
    paint_origin(daemon, RED);
    switch_world(daemon, "second");
    expect_json(get(daemon->admin, "/moments?season=initial"),
                row ? "{'moments':[],'automatic':false}"
                    : "{'moments':[{'permanent':true}],'automatic':true}");
    expect_origin(daemon->admin, row ? "season=initial" : "season=initial&at=1", RED);
    expect_json(get(daemon->admin, "/moments"),
                "{'moments':[],'seasons':[{'key':'initial'},{'key':'second','current':true}]}");
    take_moment(daemon, "");
    expect_status(del(daemon->admin, "/content-keys/initial"), 204);
    expect_status(get(daemon->admin, "/tiles/0/0/0?season=initial"), 404);
    expect_metric(daemon, "history_moments", 1);
}

TEST(old_moments_thin_out_to_days_and_then_weeks_but_named_ones_stay)
{
    /* Hours before the start of a Monday that is 3 to 9 days ago. */
    static const int hours[] = {
        24 * 140 + 50, 24 * 140 + 49, 24 * 140 + 2, 24 * 140 - 1, 30, 26, 3};
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(hours) + 2; i++) {
        write_chunks(daemon, "world", CHUNKS(speckled(0, 0, i)));
        take_moment(daemon, i == 1 ? "{'name':'kept'}" : "");
    }
    stop(daemon);
    for (size_t i = 0; i < COUNT(hours); i++)
        sql_run_on(STORE, text("UPDATE moments SET time = unixepoch('now', 'start of day', "
                               "'-9 days', 'weekday 1', '-%d hours') WHERE id = %zu",
                               hours[i], i + 1));
    daemon = serve_config("{'history':{" OFTEN "}}");
    await_moments(daemon, "[{'id':2},{'id':3},{'id':4},{'id':6},{'id':7},{'id':8},{'id':9}]");
    ck_assert(
        bytes_equal(get(daemon->admin, "/chunks/0/0?at=6").body, rgb555_body(speckled(0, 0, 5))));
    expect_sound(STORE);
}

static void await_log(struct daemon *daemon, const char *part)
{
    while (!strstr(daemon_log(daemon), part))
        usleep(10 * POLL_MICROSECONDS);
}

TEST(a_cap_deletes_the_oldest_moments_but_no_named_one)
{
    struct daemon *daemon = serve();
    for (int i = 0; i < 5; i++) {
        write_chunks(daemon, "world", speckled_block((struct area){0, 0, 4, 4}, i));
        take_moment(daemon, i ? "" : "{'name':'kept'}");
    }
    double mib_of_each = metric(daemon, "history_bytes") / 4 / MIB;
    stop(daemon);
    daemon = serve_config(text("{'history':{" OFTEN ",'max_mb':%f}}", 2.5 * mib_of_each));
    await_log(daemon, "deleted the 2 oldest moments");
    ck_assert(json_matches(moments_of(daemon), "[{'id':1},{'id':4},{'id':5}]"));
    ck_assert(metric(daemon, "history_bytes") <= metric(daemon, "history_limit_bytes"));

    reload_config(daemon, "{'history':{" OFTEN ",'max_mb':0.001}}");
    await_log(daemon, "named and imported moments alone take more");
    /* Rounds go by, and none takes a moment only to delete it again. */
    for (double until = metric(daemon, "write_commits_total") + 60;
         metric(daemon, "write_commits_total") < until;)
        usleep(10 * POLL_MICROSECONDS);
    ck_assert(json_matches(moments_of(daemon), "[{'id':1}]"));
    ck_assert_int_eq(take_moment(daemon, ""), 6);
}

static void import_backup(const char *path, const char *time)
{
    const char *log = run_chunkmap(0, "import", path, "--db", STORE, "--moment", time).log;
    expect_contains(log, "recorded moment");
    expect(!strstr(log, "warning"), "%s", log);
}

TEST(backups_of_a_save_become_history_and_a_time_finds_them)
{
    write_regions("backups/a/Player/7", CHUNKS(plain(0, 0, RED)));
    write_regions("backups/b/Player/7", CHUNKS(plain(0, 0, GREEN), plain(1, 0, GREEN)));
    write_regions("live/Player/7", CHUNKS(plain(0, 0, BLUE), plain(1, 0, GREEN)));
    import_backup("backups/a", "2020-02-28");
    import_backup("backups/b", "2020-03-01T12:00:00+02:00");
    expect_contains(run_chunkmap(1, "import", "live", "--db", STORE, "--moment", "2020-03-01").log,
                    "already has a moment at 2020-03-01T10:00:00Z");
    expect_contains(run_chunkmap(2, "import", "live", "--moment", "2020-02-30").log, "not a date");

    struct daemon *daemon = serve("live");
    ck_assert(json_matches(moments_of(daemon), "[{'time':'2020-02-28T00:00:00Z','permanent':true},"
                                               "{'time':'2020-03-01T10:00:00Z'}]"));
    static const struct {
        const char *query;
        pixel color;
    } times[] = {{"at=2020-02-28T00:00:00Z", RED},         {"at=2020-03-01t09:59:59.9z", RED},
                 {"at=2020-03-01T11:00:00+01:00", GREEN},  {"at=2020-03-01T04:59:59-05:00", RED},
                 {"at=2020-03-01&layers=player.7", GREEN}, {"", BLUE}};
    for (size_t i = 0; i < COUNT(times); i++)
        expect_origin(daemon->admin, times[i].query, times[i].color);
    expect_problem(get(daemon->admin, "/info?at=2020-02-27"), 404, "as early as");
    expect_problem(get(daemon->admin, "/info?at=2020-03-01T12:00:00"), 400, "zone");
    expect_json(get(daemon->admin, "/changes?since=2020-02-29&at=2"), "{'chunks':2}");
}

TEST(a_backup_of_minecraft_loses_the_regions_that_it_lacks)
{
    for (int region = 0; region < 3; region++)
        for (int backup = 0; backup < (region == 2 ? 1 : 2); backup++)
            WRITE_MCA(text("%d/world/region", backup), {32 * region, .blocks = stone_floor});
    import_backup("0/world", "2020-01-01");
    import_backup("1/world", "2020-01-02");
    struct daemon *daemon = serve();
    expect_json(get(daemon->admin, "/info?at=1"), "{'layers':[{'chunks':3}]}");
    expect_json(get(daemon->admin, "/changes?since=1&at=2"),
                "{'chunks':1,'areas':[[1024,-16,1040,0]]}");
}

TEST(backups_across_a_wipe_become_seasons_of_their_own_dates)
{
    WRITE_MCA("0/world/region", {0, .blocks = stone_floor});
    WRITE_MCA("1/world/region", {32, .blocks = stone_floor});
    write_dat("0/world/level.dat", "{'Data':{'RandomSeed:L':1}}");
    write_dat("1/world/level.dat", "{'Data':{'RandomSeed:L':2}}");
    import_backup("0/world", "2020-01-01");
    import_backup("1/world", "2020-06-01");
    expect_json(get(serve()->admin, "/moments?season=initial"),
                "{'moments':[{'time':'2020-01-01T00:00:00Z'}],"
                "'seasons':[{'key':'initial','created':'2020-01-01T00:00:00Z'},"
                "{'key':'season-2020-06-01','created':'2020-06-01T00:00:00Z'}]}");
}

TEST(an_import_warns_of_a_moment_that_would_mislead)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    run_chunkmap(0, "import", "save", "--db", STORE);
    const char *log =
        run_chunkmap(0, "import", "save", "--db", STORE, "--moment", "2999-01-01").log;
    expect_contains(log, "import old backups into a new store");
    expect_contains(log, "lies in the future");
    setenv("XDG_STATE_HOME", at_end(free, realpath(".", NULL)), true);
    expect_contains(run_chunkmap(0, "import", "save", "--moment", "2020-01-01").log, "same --db");
}

TEST(an_export_shows_a_moment_or_a_season)
{
    struct daemon *daemon = serve();
    paint_origin(daemon, RED);
    take_moment(daemon, "");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, GREEN), plain(1, 0, GREEN)));
    switch_world(daemon, "second");
    paint_origin(daemon, BLUE);
    take_moment(daemon, "");
    paint_origin(daemon, WHITE);
    static const struct {
        const char *flags[4];
        pixel color;
        int width;
    } cases[] = {{{"--season", "initial", "--at", "1"}, RED, 16},
                 {{"--season", "initial"}, GREEN, 32},
                 {{"--at", "9999-01-01"}, BLUE, 16}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *const *flags = cases[i].flags;
        const char *path = text("%zu.png", i);
        run_chunkmap(0, "export", path, "--db", STORE, flags[0], flags[1], flags[2], flags[3]);
        struct image image = decode_png(read_file(path), 0, 0);
        expect_size(image, cases[i].width, 16);
        expect_color(image, 8, 8, cases[i].color);
    }
    expect_contains(run_chunkmap(1, "export", "map.png", "--db", STORE, "--at", "1").log,
                    "no moment 1");
    expect_contains(run_chunkmap(1, "export", "map.png", "--db", STORE, "--season", "x").log,
                    "no season");
}
