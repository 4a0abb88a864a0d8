/* chunkmap export --site, and the import that an export may do first. */
#include "tests/support/api.h"
#include "tests/support/config.h"

#include <glob.h>
#include <unistd.h>

#define export(status, ...) run_chunkmap(status, "export", "--site", "--db", STORE, __VA_ARGS__)
#define WORLD_TILES "site/map-main/layer-world"

static const char *shell(const char *script)
{
    return run_shell(script).output;
}

/* A file that is written again gets another time. */
static const char *written_by_export(void)
{
    shell("find site -type f -exec touch -d 2001-01-01 {} +");
    export(0, "site");
    return shell("cd site; find . -type f -newermt 2002-01-01 | LC_ALL=C sort");
}

static void expect_like_a_new_site(void)
{
    export(0, "new");
    shell("diff -r -x .chunkmap-site site new; rm -r new");
}

static json_t *json_file(const char *path)
{
    return json_of((struct reply){path, 200, .body = read_file(path)});
}

static size_t expect_tiles_as_served(struct daemon *daemon, const char *folder, const char *query)
{
    glob_t found;
    expect(glob(text("%s/*/*/*.png", folder), 0, NULL, &found) == 0, "there are no tiles");
    for (char **path = found.gl_pathv; *path; path++) {
        struct reply served =
            get(daemon->admin, text("/tiles%s?%s", *path + strlen(folder), query));
        expect(bytes_equal(read_file(*path), served.body), "%s is not what is served", *path);
    }
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

TEST(a_site_has_the_tiles_and_facts_that_are_served)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){-19, -3, 4, 18}, 1));
    expect_status(post(daemon->admin, "/moments", json("{}")), 201);
    write_chunks(daemon, "world", CHUNKS(plain(40, 0, RED), plain(0, 0, RED)));
    expect_status(post(daemon->admin, "/markers", numbered_markers("m", 10001, "")), 200);
    export(0, "site");
    ck_assert_uint_eq(expect_tiles_as_served(daemon, WORLD_TILES, "fog=soft"), 9 + 17 * 4 + 2);
    expect(json_matches(json_file(WORLD_TILES "/index.json"), "{'0/0':[[-2,0],[2,2]]}"),
           "the index is wrong");
    ck_assert_str_eq(shell("ls site/viewer-*"), "bundle.css\nbundle.js\nmesher.js\nscene.js\n");
    json_t *info = json_file("site/map-main/info.json"),
           *served = json_of(get(daemon->guest, "/info"));
    for (const char *const *key = ARGUMENTS("id", "scale", "layers", "zoom", "axes"); *key; key++)
        expect(json_equal(json_object_get(info, *key), json_object_get(served, *key)), "%s differs",
               *key);
    ck_assert_uint_eq(
        json_array_size(json_object_get(json_file("site/map-main/markers.json"), "markers")),
        10001);

    export(0, "site", "--at", "1");
    ck_assert_uint_eq(expect_tiles_as_served(daemon, WORLD_TILES, "fog=soft&at=1"), 9 + 17 * 4);
    export(0, "site", "--area", "3,4,13,24");
    ck_assert_uint_eq(count_visible(decode_png(read_file(WORLD_TILES "/0/0/0.png"), 0, 0)), 200);
    ck_assert_str_eq(shell("cd " WORLD_TILES "; echo 0/*/*"), "0/0/0.png\n");
}

TEST(a_site_holds_nothing_private_unless_told)
{
    stop(serve_config("{'maps':[{'id':'main'},{'id':'secret','public_layers':[]}]}"));
    struct daemon *daemon = serve();
    daemon->admin = client_new(text("%s/maps/main", daemon->origin), ADMIN_TOKEN);
    write_chunks(daemon, "world,secret,..", CHUNKS(plain(0, 0, RED)));
    expect_status(
        post(daemon->admin, "/markers", json("[{'id':'a','layer':'secret','x':1,'y':1}]")), 200);
    const char *mentions =
        "grep -rl secret site/map* site/.chunkmap-site || true; find site -name '*secret*'";
    expect_contains(export(0, "site", "--config", CONFIG).log, "left out map secret");
    ck_assert_str_eq(shell(mentions), "");

    export(0, "site", "--config", CONFIG, "--layers", "world,secret,..");
    ck_assert_str_eq(shell("echo site/map-*/layer-*"),
                     "site/map-main/layer-.. site/map-main/layer-secret " WORLD_TILES "\n");
    expect_contains(read_file("site/map-main/markers.json").data, "secret");
    expect_contains(export(1, "site", "--layers", "wrold").log, "a layer \"wrold\"");
    expect_contains(export(1, "site", "--private").log, "no map with public layers");

    export(0, "site", "--config", CONFIG);
    ck_assert_str_eq(shell(mentions), "");
}

TEST(a_later_run_draws_and_writes_only_what_has_changed)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 48, 16}, 1));
    export(0, "site");
    ck_assert_str_eq(written_by_export(), "");
    expect_contains(export(0, "site").log, " 0 drawn");

    write_chunks(daemon, "world", CHUNKS(plain(40, 8, RED)));
    const char *written = written_by_export();
    expect_contains(written, "/0/2/0.png");
    expect(!strstr(written, "/0/1/") && !strstr(written, "/0/0/") && !strstr(written, "viewer") &&
               !strstr(written, "index"),
           "too much was written: %s", written);

    shell("rm " WORLD_TILES "/0/1/0.png; : > site/index.html");
    ck_assert_str_eq(written_by_export(),
                     "./.chunkmap-site\n./index.html\n./map-main/layer-world/0/1/0.png\n");
}

/* The chunks lie where four tiles meet, so each shows in the borders and the fog of others. */
TEST(after_any_changes_a_site_is_like_a_new_one)
{
    struct daemon *daemon = serve();
    uint64_t seed = 1;
    for (int round = 0; round < test_size(12, 300); round++) {
        for (int change = 0; change < 3; change++) {
            int x = 14 + (int)random_below(&seed, 4), y = 14 + (int)random_below(&seed, 4);
            write_chunks(daemon, "world",
                         CHUNKS(random_below(&seed, 2) ? speckled(x, y, seed) : plain(x, y, FOG)));
        }
        export(0, "site");
        expect_like_a_new_site();
    }
    expect_status(del(daemon->admin, "/chunks?area=all"), 200);
    expect_contains(export(0, "site").log, "the site is empty");
    expect_like_a_new_site();
}

TEST(files_of_others_are_left_alone)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    write_file("site/index.html", bytes_of("mine"));
    expect_contains(export(1, "site").log, "holds index.html");
    ck_assert_str_eq(shell("ls -A site; cat site/index.html"), "index.html\nmine");

    shell("mv site/index.html site/about.html");
    export(0, "site");
    write_file(WORLD_TILES "/0/5/5.png", bytes_of("mine"));
    expect_status(del(daemon->admin, "/chunks?area=all"), 200);
    export(0, "site");
    ck_assert_str_eq(shell("find " WORLD_TILES " -type f -exec cat site/about.html {} +"),
                     "minemine");
}

enum {
    TRAIL_CHUNKS = 300
};

static void write_trail(struct daemon *daemon, int y)
{
    struct chunk *chunks = scratch(TRAIL_CHUNKS * sizeof *chunks);
    for (int i = 0; i < TRAIL_CHUNKS; i++)
        chunks[i] = plain(16 * i, y, RED);
    write_chunks(daemon, "world", (struct chunks){chunks, TRAIL_CHUNKS});
}

TEST(a_killed_run_leaves_every_file_that_is_named_and_the_next_finishes)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    export(0, "site");
    expect_status(del(daemon->admin, "/chunks?area=all"), 200);
    write_trail(daemon, 16);
    struct process exporting = process_start(ARGUMENTS("export", "--site", "--db", STORE, "site"));
    while (access(WORLD_TILES "/0/1/1.png", F_OK) != 0)
        usleep(POLL_MICROSECONDS / 10);
    kill(exporting.pid, SIGSTOP);
    bool is_midway = access(WORLD_TILES "/0/0/0.png", F_OK) == 0;
    if (is_midway)
        expect_contains(export(1, "site").log, "another export");
    kill(exporting.pid, SIGKILL);
    process_wait(&exporting);

    json_t *index = json_file(WORLD_TILES "/index.json");
    decode_png(read_file(json_object_get(index, "0/0") ? WORLD_TILES "/0/0/0.png"
                                                       : WORLD_TILES "/0/299/1.png"),
               0, 0);
    /* What the killed run added is known to be the export's, so it is removed too. */
    expect_status(del(daemon->admin, "/chunks?area=all"), 200);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    export(0, "site");
    expect_like_a_new_site();
}

static void write_picture(struct daemon *daemon, pixel color)
{
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, color)));
    write_file("plan.png", get(daemon->guest, "/tiles/0/0/0.png?border=0").body);
}

TEST(a_source_without_a_store_is_imported_on_each_run)
{
    struct daemon *daemon = serve();
    for (const pixel *color = (pixel[]){RED, BLUE, 0}; *color; color++) {
        write_picture(daemon, *color);
        run_chunkmap(0, "export", "site", "--site", "plan.png", "--bounds", "0,0,256,256", "--db",
                     "own.db");
        expect_color(decode_png(read_file(WORLD_TILES "/0/0/0.png"), -1, -1), 0, 0, *color);
    }
    stop(daemon);
    await_ready(launch("--db", "own.db"));
    expect_contains(run_chunkmap(0, "export", "served.png", "plan.png", "--db", "own.db").log,
                    "without an import");

    expect_contains(export(1, "other", "plan.png", "--bounds", "0,0,9,9").log, "give it to those");
    expect_contains(run_chunkmap(1, "export", "out.png", "lost.png", "--db", "lost.db").log,
                    "lost.png");
    ck_assert_int_ne(access("lost.db", F_OK), 0);
}
