/* chunkmap export. */
#include "tests/support/api.h"
#include "tests/support/config.h"

#include <glob.h>
#include <math.h>
#include <unistd.h>

#define export(status, ...) run_chunkmap(status, "export", "--db", STORE, __VA_ARGS__)

static const struct area land_cells = {-19, -3, 4, 18}, land = {-304, -48, 64, 288};

static struct daemon *serve_land(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block(land_cells, 1));
    return daemon;
}

static struct image picture_file(const char *path, struct area area)
{
    struct image image = decode_png(read_file(path), area.west, area.south);
    expect_area(image.area, area);
    return image;
}

static void expect_as_served(struct daemon *daemon, struct image image, int level,
                             const char *query)
{
    for (int y = image.area.south >> 8; y <= (image.area.north - 1) >> 8; y++)
        for (int x = image.area.west >> 8; x <= (image.area.east - 1) >> 8; x++)
            expect_agreement(image, get_tile(daemon->admin, (struct tile_id){level, x, y}, query),
                             "the export");
}

TEST(a_picture_has_the_pixels_of_the_tiles)
{
    struct daemon *daemon = serve_land();
    expect_contains(export(0, "all.png").log,
                    "368x336 pixels of level 0, with bounds -304,-48,64,288");
    expect_as_served(daemon, picture_file("all.png", land), 0, "");
    export(0, "soft.PNG", "--level", "2", "--soft-fog");
    expect_as_served(daemon, picture_file("soft.PNG", (struct area){-76, -12, 16, 72}), 2,
                     "fog=soft");
    export(0, "part.png", "--area", "-5,-100,300,7");
    expect_as_served(daemon, picture_file("part.png", (struct area){-5, -100, 300, 7}), 0, "");
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

TEST(a_folder_has_the_xyz_tiles_that_are_not_blank)
{
    struct daemon *daemon = serve_land();
    write_chunks(daemon, "world", CHUNKS(plain(2000000, 2000000, RED)));
    export(0, "tiles-1.0");
    glob_t found;
    expect(glob("tiles-1.0/*/*/*.png", 0, NULL, &found) == 0, "there are no tiles");
    /* The land takes 3x3 tiles of level 0 and 2x2 of the rest. The far chunk shares only the last.
     */
    ck_assert_uint_eq(found.gl_pathc, 9 + 17 * 4 + 17);
    for (char **path = found.gl_pathv; *path; path++) {
        struct reply served = get(daemon->guest, text("/xyz%s", strchr(*path, '/')));
        expect_same_image(decode_png(read_file(*path), 0, 0), decode_png(served.body, 0, 0), *path);
    }
    globfree(&found);
    expect_contains(read_file("tiles-1.0/tilejson.json").data, "\"{z}/{x}/{y}.png\"");
}

TEST(tiles_are_blank_outside_the_area)
{
    serve_land();
    export(0, "tiles", "--area", "3,4,13,24");
    ck_assert_uint_eq(count_files("tiles/18/*/*"), 1);
    ck_assert_uint_eq(count_visible(decode_png(read_file("tiles/18/131072/131071.png"), 0, 0)),
                      200);
}

TEST(gdal_finds_the_pixels_of_the_mbtiles_in_their_place)
{
    need_program("gdal_translate");
    struct daemon *daemon = serve_land();
    export(0, "map.mbtiles");
    run_shell("gdal_translate -of PNG -co WORLDFILE=YES map.mbtiles gdal.png");
    expect_as_served(daemon, picture_file("gdal.png", land), 0, "");

    /* A world file: the size of a pixel, and the middle of the north-west one, in metres. */
    double lines[6], metres = 2 * M_PI * 6378137 / (1 << 26);
    char *rest = read_file("gdal.wld").data;
    for (int i = 0; i < 6; i++)
        lines[i] = strtod(rest, &rest) / metres;
    ck_assert_double_eq_tol(lines[0], 1, 1e-6);
    ck_assert_double_eq_tol(lines[4], land.west + 0.5, 0.01);
    ck_assert_double_eq_tol(lines[5], land.north - 0.5, 0.01);
}

TEST(only_public_layers_go_out_unless_others_are_named)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, GREEN)));
    write_chunks(daemon, "roads", CHUNKS(plain(0, 0, WHITE), plain(1, 0, WHITE)));
    write_chunks(daemon, "player.7", CHUNKS(plain(0, 0, RED), plain(5, 5, RED)));
    export(0, "default.png");
    expect_color(picture_file("default.png", (struct area){0, 0, 16, 16}), 0, 0, GREEN);

    write_config("{'maps':[{'id':'main','public_layers':['ro*','world']}]}");
    export(0, "public.png", "--config", CONFIG);
    expect_as_served(daemon, picture_file("public.png", (struct area){0, 0, 32, 16}), 0,
                     "layers=world,roads");

    export(0, "named.png", "--layers", "player.7,roads");
    expect_as_served(daemon, picture_file("named.png", (struct area){0, 0, 96, 96}), 0,
                     "layers=player.7,roads");
    expect_contains(export(1, "none", "--private").log, "no public layers");
}

enum {
    TRAIL_CHUNKS = 300
};

/* One chunk in each tile, eastwards. */
static void write_trail(struct daemon *daemon, pixel color)
{
    struct chunk *chunks = scratch(TRAIL_CHUNKS * sizeof *chunks);
    for (int i = 0; i < TRAIL_CHUNKS; i++)
        chunks[i] = plain(16 * i, 0, color);
    write_chunks(daemon, "world", (struct chunks){chunks, TRAIL_CHUNKS});
}

TEST(an_export_is_one_moment_and_holds_up_no_write)
{
    struct daemon *daemon = serve();
    write_trail(daemon, RED);
    struct process exporting = process_start(ARGUMENTS("export", "--db", STORE, "tiles"));
    while (access("tiles/1", F_OK) != 0)
        usleep(POLL_MICROSECONDS);
    kill(exporting.pid, SIGSTOP);
    write_trail(daemon, BLUE);
    kill(exporting.pid, SIGCONT);
    ck_assert_int_eq(process_wait(&exporting).status, 0);
    for (int i = 0; i < TRAIL_CHUNKS; i++) {
        struct bytes png = read_file(text("tiles/18/%d/131071.png", 131072 + i));
        expect_color(decode_png(png, 0, 0), 0, 0, RED);
    }
}

TEST(a_refusal_names_its_cause_and_leaves_no_file)
{
    expect_contains(run_chunkmap(1, "export", "out.png", "--db", "none.db").log,
                    "no store at none.db");
    struct daemon *daemon = serve_land();
    expect_contains(export(1, "out.jpg").log, "name a .png");
    expect_contains(export(1, "out.png", "--layers", "wrold").log, "no layer \"wrold\"");
    expect_contains(export(1, "out.png", "--map", "moon").log, "no map \"moon\"");
    expect_contains(export(1, "out.png", "--area", "900,900,999,999").log, "in that area");
    expect_contains(export(2, "out.mbtiles", "--level", "1").log, "goes with a .png");
    expect_contains(export(2, "out.mbtiles", "--timelapse").log, "name a .png");
    expect_contains(export(1, "out.png", "--timelapse").log, "has no moments");
    write_chunks(daemon, "world", CHUNKS(plain(3000, 0, RED)));
    expect_contains(export(1, "out.png", "--level", "0").log, "level 1 or above");
    ck_assert_uint_eq(count_files("out*"), 0);
}

TEST(nothing_is_overwritten)
{
    serve_land();
    write_file("old/map.png", bytes_of("mine"));
    write_file("old/map.mbtiles", bytes_of("mine"));
    expect_contains(export(1, "old/map.png").log, "there already");
    expect_contains(export(1, "old/map.mbtiles").log, "there already");
    expect_contains(export(1, "old").log, "not empty");
    ck_assert_str_eq(read_file("old/map.png").data, "mine");
    ck_assert_uint_eq(count_files("old/*"), 2);
}
