#include "tests/support/api.h"
#include "tests/support/games/saves.h"

#include <glob.h>
#include <unistd.h>

#define ANY_PORT "--listen", "127.0.0.1:0"

TEST(help_and_version_go_to_standard_output)
{
    const char *help = run_chunkmap(0, "--help").output;
    expect_contains(help, "serve");
    expect_contains(help, "import");
    expect_contains(run_chunkmap(0, "serve", "--help").output, "--listen");
    expect_contains(run_chunkmap(0, "--version").output, "chunkmap " PACKAGE_VERSION);
}

static const struct {
    const char *arguments[6], *cause;
} misuses[] = {
    {{NULL}, "serve"},
    {{"sreve"}, "sreve"},
    {{"serve", ANY_PORT, "--colour"}, "--colour"},
    {{"serve", ANY_PORT, "--db"}, "--db"},
    {{"serve", ANY_PORT, "--workers", "many"}, "--workers"},
    {{"serve", ANY_PORT, "--workers", "0"}, "--workers"},
    {{"serve", ANY_PORT, "--pool-mb", "-1"}, "--pool-mb"},
    {{"serve", "--listen", "127.0.0.1:99999"}, "127.0.0.1:99999"},
    {{"import"}, "SOURCE"},
    {{"import", "save", "--layer", "a b"}, "layer"},
    {{"import", "save", "--bounds", "1,2,3"}, "--bounds"},
};

TEST_ROWS(wrong_usage_exits_with_2_and_creates_nothing, COUNT(misuses))
{
    struct outcome outcome = process_run(2, misuses[row].arguments);
    expect_contains(outcome.log, misuses[row].cause);
    ck_assert_str_eq(outcome.output, "");
    ck_assert_int_ne(access(".local", F_OK), 0);
}

TEST(a_source_that_is_missing_or_unknown_exits_with_1)
{
    write_file("notes/todo.txt", bytes_of("buy milk"));
    expect_contains(run_chunkmap(1, "serve", ANY_PORT, "nowhere").log, "nowhere");
    expect_contains(run_chunkmap(1, "serve", ANY_PORT, "notes").log, "notes");
    expect_contains(run_chunkmap(1, "import", "notes/todo.txt").log, "todo.txt");
}

TEST(a_port_in_use_exits_with_1)
{
    const char *port = text("%d", serve()->port), *address = text("127.0.0.1:%s", port);
    expect_contains(run_chunkmap(1, "serve", "--db", "other.db", "--listen", address).log, port);
}

TEST(a_file_that_is_no_store_is_left_alone)
{
    struct bytes letter = bytes_of("Dear reader, this is no database.");
    write_file("letter.txt", letter);
    expect_contains(run_chunkmap(1, "serve", ANY_PORT, "--db", "letter.txt").log, "letter.txt");
    ck_assert(bytes_equal(read_file("letter.txt"), letter));
}

TEST(a_second_writer_is_told_who_holds_the_store)
{
    write_map_file("7.map", 3, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve();
    const char *pid = text("%d", daemon->process.pid);
    expect_contains(run_chunkmap(1, "serve", ANY_PORT, "--db", STORE).log, pid);
    ck_assert_int_eq(symlink(STORE, "alias.db"), 0);
    expect_contains(run_chunkmap(1, "import", "7.map", "--db", "alias.db").log, pid);

    expect_only(daemon->guest, "world", NO_CHUNKS);
    stop(daemon);
    run_chunkmap(0, "import", "7.map", "--db", STORE);
}

static glob_t find(const char *pattern)
{
    glob_t *found = at_end((void (*)(void *))globfree, scratch(sizeof *found));
    glob(pattern, 0, NULL, found);
    return *found;
}

TEST(a_store_is_named_after_its_source_and_the_path_to_it)
{
    write_map_file("one/Alpha/Player/7.map", 3, CHUNKS(plain(0, 0, RED)));
    write_map_file("two/Alpha/Player/7.map", 3, CHUNKS(plain(1, 1, BLUE)));
    struct daemon *first = launch("one/Alpha", "--public");
    glob_t stores = find(".local/state/chunkmap/Alpha*.db");
    ck_assert_uint_eq(stores.gl_pathc, 1);
    expect_contains(daemon_log(first), stores.gl_pathv[0]);
    stop(first);

    stop(launch("./two/../one/Alpha/"));
    expect_only(await_ready(launch("two/Alpha", "--public"))->guest, "world",
                CHUNKS(plain(1, 1, BLUE)));
    ck_assert_uint_eq(find(".local/state/chunkmap/Alpha*.db").gl_pathc, 2);
}

TEST(without_a_source_the_store_is_called_default_or_demo)
{
    setenv("XDG_STATE_HOME", text("%s/state", getenv("HOME")), true);
    stop(launch());
    stop(launch("--demo"));
    ck_assert_uint_eq(find("state/chunkmap/default.db").gl_pathc, 1);
    ck_assert_uint_eq(find("state/chunkmap/demo.db").gl_pathc, 1);
}

TEST(an_import_is_served_later_without_its_source)
{
    struct chunks chunks = CHUNKS(speckled(0, 0, 1), speckled(-40, 2, 1));
    write_regions("save/Player/7", chunks);
    run_chunkmap(0, "import", "save", "--db", STORE);
    remove_tree("save");

    struct daemon *daemon = serve("--workers", "1", "--pool-mb", "1");
    expect_only(daemon->guest, "world", chunks);
    expect_only(daemon->admin, "player.7", chunks);
}

TEST(an_import_can_name_its_map)
{
    write_map_file("7.map", 3, CHUNKS(plain(0, 0, RED)));
    run_chunkmap(0, "import", "7.map", "--db", STORE, "--map", "island");
    expect_json(get(serve()->guest, "/maps/island/info"),
                "{'id':'island','layers':[{'name':'world','chunks':1}]}");
}

TEST(the_main_layer_of_a_source_can_be_renamed)
{
    write_map_file("7.map", 3, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("7.map", "--layer", "explored");
    expect_only(daemon->admin, "explored", CHUNKS(plain(0, 0, RED)));
    expect_only(daemon->admin, "world", NO_CHUNKS);
}

TEST(two_sources_for_one_layer_are_refused)
{
    write_map_file("one/Player/7.map", 3, CHUNKS(plain(0, 0, RED)));
    write_map_file("two/Player/8.map", 3, CHUNKS(plain(0, 0, BLUE)));
    expect_contains(run_chunkmap(1, "import", "one", "two", "--db", STORE).log, "world");
}
