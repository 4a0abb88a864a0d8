/* Whatever an import skips or fails to find is told by the log, by `check` and by /info. */
#include "tests/support/api.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <endian.h>
#include <png.h>
#include <unistd.h>

#define PAINTED .status = "liquid_carvers"

static void expect_told(const char *source, const char *message)
{
    struct outcome checked = run_chunkmap(0, "check", source);
    expect_contains(checked.log, message);
    expect_contains(checked.output, "see the warnings");
    expect_contains(run_chunkmap(0, "import", source, "--db", "imported.db").log, message);
    struct daemon *daemon = serve(source);
    await_source(daemon, "current", message);
    expect_contains(daemon_log(daemon), message);
    stop(daemon);
}

static void expect_refused(const char *source, const char *message)
{
    expect_contains(run_chunkmap(1, "check", source).log, message);
    expect_contains(run_chunkmap(1, "import", source, "--db", STORE).log, message);
    expect_contains(run_chunkmap(1, "serve", source, "--db", STORE, "--listen", "127.0.0.1:0").log,
                    message);
}

TEST(a_painted_world_counts_its_chunks_and_names_the_option_even_after_a_restart)
{
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor, PAINTED},
              {1, 0, .blocks = stone_floor, PAINTED});
    expect_told("world", "2 of 2 chunks are left out");
    struct daemon *daemon = serve("world");
    await_source(daemon, "current", "--unfinished");
    stop(daemon);
    daemon = serve("world", "--unfinished");
    await_source(daemon, "current", NULL);
    expect_layer(daemon->guest, "world", 2, (struct area){0, -16, 32, 0});
}

TEST(the_unfinished_rim_of_an_ordinary_world_is_counted_but_is_no_error)
{
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor},
              {1, 0, .blocks = stone_floor, PAINTED});
    struct daemon *daemon = serve("world");
    await_source(daemon, "current", NULL);
    expect_contains(daemon_log(daemon), "1 of 2 chunks are left out");
}

TEST(linear_regions_are_refused_or_counted)
{
    write_file("world/region/r.1.0.linear", bytes_of("x"));
    write_file("world/region/r.2.0.linear", bytes_of("x"));
    expect_refused("world", "convert them to .mca");
    expect_refused("world/region", "convert them to .mca");
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor});
    expect_told("world", "r.1.0.linear and 1 more like it are passed over");
}

TEST(an_omission_is_told_for_as_long_as_it_holds)
{
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor});
    write_file("world/region/r.0.0 (1).mca", read_file("world/region/r.0.0.mca"));
    expect_told("world", "r.0.0 (1).mca is passed over");
    struct daemon *daemon = serve("world");
    await_source(daemon, "current", "r.0.0 (1).mca");
    unlink("world/region/r.0.0 (1).mca");
    await_source(daemon, "current", NULL);
}

TEST(a_minecraft_world_without_chunks_says_why)
{
    write_file("world/region/notes.txt", NO_BYTES);
    expect_told("world", "has no .mca files");
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor});
    expect_contains(run_chunkmap(0, "check", "world", "--heights", "50,60").log, "widen --heights");
}

TEST(a_luanti_world_without_chunks_says_why)
{
    write_luanti_settings("world", "backend = sqlite3\n");
    sql_run_on("world/map.sqlite", BLOCKS_TABLE);
    expect_told("world", "saved no blocks yet");
    sql_run_on("world/map.sqlite", luanti_grass_sql(0));
    write_file("world/colors.txt", bytes_of("b:sand 1 2 3"));
    /* The natural style would take a colour from the node's name. */
    expect_contains(run_chunkmap(0, "check", "world", "--style", "classic").log,
                    "none of its nodes has a colour");
}

TEST(a_table_without_chunks_says_why_and_counts_stray_rows)
{
    sql_run_on("game.db", CHUNKS_TABLE);
    expect_told("game.db", "gives no chunks: its table");
    sql_run_on("game.db", "INSERT INTO chunks VALUES (0.5, 0, ''), (1e9, 0, '')");
    expect_told("game.db", "2 of its rows");
}

TEST(a_save_or_world_folder_without_chunks_says_why)
{
    write_file("save/Player/7.ttp", NO_BYTES);
    expect_told("save", "no player's map");
    remove_store(STORE);
    write_file("land/map_info.xml", bytes_of("<MapInfo/>"));
    expect_told("land", "gives no chunks: it has none of biomes.png");
}

TEST(a_transparent_picture_says_so)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&image, "level.png", false, &(pixel){FOG}, 0, NULL));
    expect_told("level.png", "every pixel of it is transparent");
}

TEST(what_only_looks_like_an_archive_is_refused)
{
    write_file("backups/World.ZIP", bytes_of("PK\3\4"));
    write_file("download", bytes_of("PK\3\4"));
    write_file("world.tar.gz", bytes_of("\x1f\x8b"));
    expect_refused("backups/World.ZIP", "cannot unpack");
    expect_refused("download", "the ending .zip");
    expect_refused("world.tar.gz", "cannot unpack");
    expect_contains(run_chunkmap(1, "check", "backups").log, "World.ZIP (an archive)");
}

TEST(a_world_that_lies_deeper_is_named)
{
    WRITE_MCA("a/My World/region", {0, 0, .blocks = stone_floor});
    expect_refused("a", "a/My World (a Minecraft world)");
    write_luanti_settings("b/worlds/mine", "");
    expect_refused("b", "b/worlds/mine (a Luanti world)");
    write_regions("c/Saves/Navezgane/Game/Player/7", CHUNKS(plain(0, 0, RED)));
    expect_refused("c", "c/Saves/Navezgane/Game (a 7 Days to Die save)");
    write_file("d/Valley/prefabs.xml", NO_BYTES);
    expect_refused("d", "d/Valley (a 7 Days to Die world folder)");
    write_file("e/level.dat", NO_BYTES);
    write_file("e/world/level.dat", NO_BYTES);
    expect_contains(run_chunkmap(1, "check", "e").log, "name what lies deeper");
}

TEST(a_world_that_is_put_back_too_deep_keeps_its_map_and_is_named)
{
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor});
    struct daemon *daemon = serve("world");
    run_shell("mv world inner; mkdir world; mv inner world");
    await_source(daemon, "waiting", "world/inner (a Minecraft world)");
    expect_layer(daemon->guest, "world", 1, (struct area){0, -16, 16, 0});
}

TEST(the_read_only_map_of_a_luanti_world_is_named_and_can_be_a_source)
{
    write_luanti_settings("world", "backend = sqlite3\nreadonly_backend = sqlite3\n");
    write_luanti_settings("world/readonly", "");
    unlink("world/readonly/world.mt");
    sql_run_on("world/map.sqlite", text(BLOCKS_TABLE "%s", luanti_grass_sql(0)));
    sql_run_on("world/readonly/map.sqlite", text(BLOCKS_TABLE "%s", luanti_grass_sql(1)));
    expect_told("world", "readonly/map.sqlite as a source");
    struct daemon *daemon = serve("world/readonly/map.sqlite", "world", "--layer", "base");
    expect_layer(daemon->admin, "base", 1, (struct area){16, 0, 32, 16});
    expect_layer(daemon->admin, "world", 1, (struct area){0, 0, 16, 16});
}

/* The time in a region's header is the game's, and the file's own is that of a copy. */
static void write_nether(const char *folder, int x, uint32_t saved, time_t copied)
{
    const char *path = WRITE_MCA(folder, {x, 0, .blocks = stone_floor});
    struct bytes region = read_file(path);
    memcpy(region.data + 4096, &(uint32_t){htobe32(saved)}, sizeof saved);
    write_file(path, region);
    set_file_time(path, copied);
}

TEST_ROWS(the_nether_that_the_game_saved_last_wins, 2)
{
    const char *places[] = {"world/DIM-1", "world_nether/DIM-1"}, *live = places[row],
               *stale = places[!row];
    WRITE_MCA("world/region", {0, 0, .blocks = stone_floor});
    write_nether(text("%s/region", live), 1, 2000, SAVED_AT);
    write_nether(text("%s/region", stale), 2, 1000, SAVED_AT + 60);
    struct outcome checked = run_chunkmap(0, "check", "world");
    expect_contains(checked.output, text("%s\n", live));
    expect_contains(checked.log,
                    text("%s/region, with 1 regions, is passed over as an old copy", stale));
    expect_told(stale, "saved the Nether there later");
}

static void write_prefabs(const char *encoding)
{
    write_file("land/prefabs.xml",
               bytes_of(text("<?xml version='1.0' encoding='%s'?><prefabs>"
                             "<decoration name='caf\xe9\x80' position='1,40,2'/></prefabs>",
                             encoding)));
}

TEST(xml_is_read_in_the_encoding_that_it_names_or_is_to_be_saved_as_utf8)
{
    write_prefabs("windows-1252");
    expect_contains(get(serve("land")->admin, "/markers").body.data, "café€");
    write_prefabs("UTF-8");
    expect_contains(run_chunkmap(1, "check", "land").log, "save it as UTF-8");
    write_prefabs("ANSI");
    expect_contains(run_chunkmap(1, "check", "land").log, "save it as UTF-8");
}

TEST(the_real_cases_are_told)
{
    expect_told(real_data("cases/minecraft-painted"), "4 of 4 chunks");
    expect_refused(real_data("cases/minecraft-linear"), ".linear");
    expect_contains(run_chunkmap(0, "check", real_data("cases/7dtd-windows-1252")).output,
                    " 2 markers");
}
