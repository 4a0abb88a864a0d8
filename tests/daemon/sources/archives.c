/* Backups in archives, one at a time and as a history. */
#include "core/source/backups/backups.h"
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/bedrock.h"
#include "tests/support/games/games.h"
#include "tests/support/games/jars.h"
#include "tests/support/games/nbt.h"

#include <inttypes.h>

static void unpack_into_own_folder(void)
{
    mkdir("tmp", 0700);
    setenv("TMPDIR", "tmp", true);
}

static void expect_nothing_left(void)
{
    ck_assert_str_eq(run_shell("find tmp -mindepth 2").output, "");
}

/* It has so many chunks in a row. */
static void write_world(const char *folder, int chunks)
{
    struct mc_chunk row[8];
    for (int x = 0; x < chunks; x++)
        row[x] = (struct mc_chunk){x, .blocks = stone_floor};
    write_mca(text("%s/region", folder), row, chunks);
    write_dat(text("%s/level.dat", folder),
              text("{'Data':{'RandomSeed:L':7,'Time:L':%d}}", 100000 * chunks));
}

static void write_backup(const char *path, int chunks)
{
    write_world("live/world", chunks);
    mkdir("backups", 0700);
    if (text_has_ending(path, ".zip"))
        WRITE_JAR(path, {"Wörld\\level.dat", read_file("live/world/level.dat")},
                  {"Wörld\\region\\r.0.0.mca", read_file("live/world/region/r.0.0.mca")});
    else
        run_shell(text("tar -czf new.tgz -C live . && mv new.tgz '%s'", path));
}

TEST_ROWS(an_archive_is_read_as_it_is_and_leaves_nothing_behind, 2)
{
    unpack_into_own_folder();
    const char *path = row ? "backups/a.tar.gz" : "backups/a.zip";
    write_backup(path, 2);
    expect_contains(run_chunkmap(0, "import", path, "--db", STORE, "--moment", "2020-01-01").log,
                    "2 chunks changed");
    expect_nothing_left();
    ck_assert_str_eq(run_shell("ls backups").output, text("%s\n", path_base(path)));
}

TEST(an_archive_that_is_replaced_is_followed)
{
    unpack_into_own_folder();
    write_backup("backups/latest.tar.gz", 1);
    struct daemon *daemon = serve("backups/latest.tar.gz");
    struct stream *stream = listen_to(daemon->admin, "");
    write_backup("backups/latest.tar.gz", 2);
    await_tiles(stream, "world", area_of_cell(1, -1, CHUNK_SHIFT));
    expect_json(get(daemon->admin, "/column?x=20&y=-3"), "{'block':'stone'}");
    stop(daemon);
    expect_nothing_left();
}

TEST(a_servers_backup_gives_its_first_world_with_the_nether)
{
    unpack_into_own_folder();
    write_world("server/smp", 2);
    write_world("server/lobby", 1);
    write_world("server/smp_nether/DIM-1", 3);
    run_shell("tar -czf plain.tgz server");
    expect_contains(run_chunkmap(1, "import", "plain.tgz", "--db", STORE).log,
                    "plain.tgz/server/lobby");
    expect_contains(run_chunkmap(0, "import", "plain.tgz/server/lobby", "--db", "lobby.db").log,
                    "1 chunks changed");
    write_file("server/server.properties", bytes_of("motd=x\r\nlevel-name=smp\r\n"));
    run_shell("tar -czf server.tgz server");
    const char *log = run_chunkmap(0, "import", "server.tgz", "--db", STORE).log;
    expect_contains(log, "2 chunks changed");
    expect_contains(log, "3 chunks changed");
}

TEST(a_bad_archive_is_named_and_writes_nothing_outside)
{
    unpack_into_own_folder();
    write_backup("backups/a.tar.gz", 2);
    struct bytes whole = read_file("backups/a.tar.gz");
    write_file("half.tar.gz", (struct bytes){whole.data, whole.size / 2});
    expect_contains(run_chunkmap(1, "import", "half.tar.gz", "--db", STORE).log, "half.tar.gz: ");
    WRITE_JAR("escape.zip", {"../../../../escaped", bytes_of("x")});
    expect_contains(run_chunkmap(1, "import", "escape.zip", "--db", STORE).log, "leads outside");
    ck_assert(!file_exists("escaped"));
    run_shell("mkdir linked && ln -s \"$PWD/live/world\" linked/world && tar -czf link.tgz linked");
    expect_contains(run_chunkmap(1, "import", "link.tgz", "--db", STORE).log, "holds no world");
    expect_nothing_left();
}

TEST(a_folder_of_backups_becomes_history_in_one_command)
{
    unpack_into_own_folder();
    write_backup("backups/z-2020-01-05_18-30-00.zip", 1);
    write_backup("backups/a-20200301.tar.gz", 3);
    write_world("backups/2020-2-1", 2);
    write_file("backups/2020-02-15.zip", bytes_of("PK half"));
    const char *log = run_chunkmap(1, "import", "backups", "--db", STORE).log;
    expect_contains(log, "2020-02-15.zip is passed over");
    expect_contains(log, "1 of 4 backups could not be read");

    write_world("live/world", 4);
    run_shell("tar --mtime=2020-04-01T00:00:00Z -czf backups/nameless.tgz live");
    expect_contains(run_chunkmap(0, "import", "backups", "--moment", "auto", "--db", STORE).log,
                    "imported 1 backups");
    expect_nothing_left();
    struct daemon *daemon = serve("--no-history");
    json_t *moments = json_object_get(json_of(get(daemon->admin, "/moments")), "moments");
    static const char *const times[] = {"2020-01-05T18:30:00Z", "2020-02-01T00:00:00Z",
                                        "2020-03-01T00:00:00Z", "2020-04-01T00:00:00Z"};
    ck_assert_uint_eq(json_array_size(moments), COUNT(times));
    for (size_t i = 0; i < COUNT(times); i++)
        ck_assert_uint_eq(
            count_visible(overview_of(get(daemon->admin, text("/overview?at=%s", times[i])))),
            (i + 1) * CHUNK_PIXELS);
}

TEST(bedrock_backups_make_a_history_too)
{
    unpack_into_own_folder();
    struct leveldb *db = bedrock_create("world", 1);
    for (int day = 1; day <= 2; day++) {
        bedrock_put(db, (struct bedrock_chunk){day, .blocks = stone_floor});
        leveldb_compact(db);
        run_shell(text("tar -czf 2020-01-0%d.tgz world", day));
    }
    run_chunkmap(0, "import", "2020-01-02.tgz", "2020-01-01.tgz", "--moment", "auto", "--db",
                 STORE);
    struct daemon *daemon = serve("--no-history");
    ck_assert_uint_eq(count_visible(overview_of(get(daemon->admin, "/overview?at=2020-01-01"))),
                      CHUNK_PIXELS);
    ck_assert_uint_eq(count_visible(overview_of(get(daemon->admin, "/overview"))),
                      (size_t)2 * CHUNK_PIXELS);
}

TEST(times_are_read_from_names)
{
    static const struct {
        const char *name;
        int64_t time;
    } names[] = {{"world-2020-01-05.zip", 1578182400},
                 {"20200105-183007.tgz", 1578249007},
                 {"2020-1-5--18-30.zip", 1578249000},
                 {"1.20.4_2020.01.05T18h30m07.tar.gz", 1578249007},
                 {"2020-01-05 (2).7z", 1578182400},
                 {"2020-01-05.7z", 1578182400},
                 {"2020-13-05.zip", 0},
                 {"world-2020.zip", 0},
                 {"12020-01-05.zip", 0}};
    for (size_t i = 0; i < COUNT(names); i++) {
        int64_t time = 0;
        expect(time_in_name(names[i].name, &time) == !!names[i].time && time == names[i].time,
               "%s gives %" PRId64, names[i].name, time);
    }
}
