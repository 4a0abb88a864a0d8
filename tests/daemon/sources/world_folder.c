/* A 7 Days to Die world folder as a source. */
#include "core/image/png_encoder.h"
#include "tests/support/api.h"
#include "tests/support/games/saves.h"

#define WORLD ((struct area){-32, -32, 32, 32})
#define SIDE 64

#define FOREST RGB(32, 82, 41)
#define BURNT RGB(57, 57, 49)
#define DESERT RGB(255, 222, 156)
#define SNOW RGB(230, 230, 255)
#define WASTELAND RGB(148, 148, 65)
#define ASPHALT RGB(205, 180, 131)
#define GRAVEL RGB(156, 139, 123)
#define WATER RGB(0, 106, 148)

/* Colour under an alpha of 0, as the game writes it. */
#define ROAD_MARK RGBA(255, 0, 0, 0)
#define TRACK_MARK RGBA(0, 255, 0, 0)

static struct image canvas(int side)
{
    return blank_image((struct area){-side / 2, -side / 2, side / 2, side / 2});
}

static void paint(struct image image, struct area area, pixel color)
{
    for (int32_t y = area.south; y < area.north; y++)
        for (int32_t x = area.west; x < area.east; x++)
            *image_at(image, x, y) = color;
}

static void write_png(const char *path, struct image image)
{
    struct png_encoder *encoder = png_encoder_new();
    struct buffer file = {0};
    png_encode(encoder, image, &file);
    png_encoder_free(encoder);
    write_file(path, bytes_from(&file));
}

static void write_info(const char *size, const char *scale)
{
    write_file("land/map_info.xml",
               json(text("<MapInfo><property name='Scale' value='%s'/>"
                         "<property name='HeightMapSize' value='%s'/></MapInfo>",
                         scale, size)));
}

/* At an eighth of the size. Forest, but for the corners. */
static void write_biomes(void)
{
    struct image biomes = canvas(SIDE / 8);
    paint(biomes, biomes.area, RGB(0, 64, 0));
    *image_at(biomes, -4, 3) = WHITE;
    *image_at(biomes, 3, 3) = RGB(186, 0, 255);
    *image_at(biomes, -4, -4) = RGB(255, 228, 119);
    *image_at(biomes, 3, -4) = RGB(250, 170, 4); /* a near miss */
    write_png("land/biomes.png", biomes);
}

/* A road from west to east, and a gravel spot at 5,5. */
static void write_roads(const char *path, int32_t y)
{
    struct image roads = canvas(SIDE);
    paint(roads, (struct area){-32, y, 32, y + 1}, ROAD_MARK);
    *image_at(roads, 5, 5) = TRACK_MARK;
    *image_at(roads, 6, 5) = RGB(55, 55, 0); /* too faint */
    write_png(path, roads);
}

/* Flat, but for a ridge along y = -16 that is 4 blocks high. */
static void write_heights(const char *path, int scale)
{
    int side = SIDE / scale;
    uint16_t *heights = scratch(sizeof *heights * side * side);
    for (int i = 0; i < side * side; i++) {
        int distance = abs(i / side * scale - 16);
        heights[i] = 256 * 40 + (distance < 8 ? 128 * (8 - distance) : 0);
    }
    write_file(path, (struct bytes){(char *)heights, sizeof *heights * side * side});
}

static void write_prefabs(const char *entries)
{
    write_file("land/prefabs.xml", json(text("<prefabs>\n%s</prefabs>", entries)));
}

static void write_world(void)
{
    write_info("64,64", "1");
    write_biomes();
    write_roads("land/splat3.png", 10);
    struct image water = canvas(SIDE), radiation = canvas(4);
    paint(water, (struct area){-20, 8, -10, 14}, RGBA(0, 255, 29, 0));
    *image_at(water, -9, 8) = RGBA(0, 255, 0, 0); /* dry */
    write_png("land/splat4.png", water);
    paint(radiation, radiation.area, BLACK);
    *image_at(radiation, 1, 1) = RED;
    write_png("land/radiation.png", radiation);
    write_heights("land/dtm.raw", 1);
    write_prefabs("<decoration name='trader_joel' position='3,40,-7'/>");
    write_file("land/spawnpoints.xml",
               json("<spawnpoints><spawnpoint position='-8,59.5,4'/></spawnpoints>"));
    write_file("land/main.ttw", bytes_of("ttw"));
}

static struct image look(struct client *client, const char *layers)
{
    return overview_of(get(client, text("/overview?layers=%s&area=-32,-32,32,32", layers)));
}

/* "id: name" for each marker, in the order of their ids. */
static const char *markers(struct client *client, const char *query)
{
    const char *all = "";
    size_t index;
    json_t *marker, *page = json_of(expect_status(get(client, text("/markers?%s", query)), 200));
    json_array_foreach (json_object_get(page, "markers"), index, marker)
        all = text("%s%s%s: %s", all, index ? ", " : "",
                   json_string_value(json_object_get(marker, "id")),
                   json_string_value(json_object_get(marker, "name")));
    return all;
}

static void reread(struct daemon *daemon)
{
    post(daemon->admin, "/invalidate", NO_BYTES);
}

static void cut_short(const char *path)
{
    struct bytes content = read_file(path);
    content.size /= 2;
    write_file(path, content);
}

static void expect_ridge(struct image land)
{
    unsigned flat = pixel_channel(FOREST, 1);
    ck_assert_uint_gt(pixel_channel(color_at(land, 0, -12), 1), flat);
    ck_assert_uint_lt(pixel_channel(color_at(land, 0, -20), 1), flat);
    expect_color(land, 0, 16, FOREST);
}

TEST(a_world_folder_alone_is_the_world)
{
    write_world();
    struct daemon *daemon = serve("land");
    expect_layer(daemon->guest, "world", 16, WORLD);
    struct image land = look(daemon->guest, "world");
    expect_color(land, -25, 24, SNOW);
    expect_color(land, -24, 24, FOREST);
    expect_color(land, -25, 23, FOREST);
    expect_color(land, 31, 31, BURNT);
    expect_color(land, -32, -32, DESERT);
    expect_color(land, 31, -32, WASTELAND);
    expect_color(land, 0, 10, ASPHALT);
    expect_color(land, 0, 9, FOREST);
    expect_color(land, 5, 5, GRAVEL);
    expect_color(land, 6, 5, FOREST);
    expect_color(land, -20, 8, WATER);
    expect_color(land, -20, 10, ASPHALT);
    expect_color(land, -9, 8, FOREST);
    expect_ridge(land);
    expect_json(get(daemon->guest, "/markers/trader_joel_3_-7"),
                "{'group':'traders','name':'Trader Joel','x':3,'y':-7,'height':40}");
    expect_json(get(daemon->guest, "/markers/spawn_-8_4"), "{'group':'spawns','height':59.5}");
    await_source(daemon, "current", NULL);
}

TEST(the_overlays_are_translucent)
{
    write_world();
    struct client *admin = serve("land")->admin;
    expect_color(look(admin, "biomes"), 31, 31, RGBA(186, 0, 255, 112));
    expect_only(admin, "radiation", CHUNKS(plain(1, 1, RGBA(255, 0, 0, 112))));
}

TEST_ROWS(beside_a_save_the_preview_is_private_until_revealed, 2)
{
    write_world();
    write_map_file("save/Player/7.map", 3, CHUNKS(plain(1, 0, RED)));
    struct daemon *daemon = row ? serve("save", "land") : serve("land", "save");
    expect_only(daemon->guest, "world", CHUNKS(plain(1, 0, RED)));
    ck_assert_str_eq(markers(daemon->guest, ""), "");
    static const char *const layers[] = {"preview", "biomes", "radiation"};
    for (size_t i = 0; i < COUNT(layers); i++) {
        expect_status(get(daemon->guest, text("/tiles/0/0/0?layers=%s", layers[i])), 401);
        expect_status(get(daemon->guest, text("/markers?layers=%s", layers[i])), 401);
        ck_assert_ptr_null(layer_info(daemon->guest, layers[i]));
    }
    expect_contains(markers(daemon->admin, "layers=preview"), "Trader Joel");
    struct image both = look(daemon->admin, "world,preview");
    expect_color(both, 15, 10, ASPHALT);
    expect_color(both, 16, 10, RED);

    expect_status(post(daemon->guest, "/reveal?from=preview", NO_BYTES), 401);
    expect_json(post(daemon->admin, "/reveal?from=preview", NO_BYTES), "{'changed':15}");
    expect_same_image(look(daemon->guest, "world"), both, "the revealed world");
}

TEST(processed_files_win_in_any_letter_case)
{
    write_world();
    write_roads("land/SPLAT3_Processed.PNG", 12);
    write_file("land/dtm.raw", bytes_repeated(0, (size_t)2 * SIDE * SIDE));
    write_heights("land/DTM_processed.raw", 1);
    ck_assert_int_eq(rename("land/prefabs.xml", "land/Prefabs.XML"), 0);
    ck_assert_int_eq(rename("land", "Forêt du Nord"), 0);
    struct client *guest = serve("Forêt du Nord")->guest;
    struct image land = look(guest, "world");
    expect_color(land, 0, 12, ASPHALT);
    expect_color(land, 0, 10, FOREST);
    expect_ridge(land);
    expect_contains(markers(guest, ""), "Trader Joel");
}

TEST(the_scale_stretches_the_height_map)
{
    write_world();
    write_info("32, 32", "2");
    write_heights("land/dtm.raw", 2);
    struct daemon *daemon = serve("land");
    expect_layer(daemon->guest, "world", 16, WORLD);
    expect_ridge(look(daemon->guest, "world"));
}

static const char *const full_sized[] = {"splat3.png", "splat4.png", "dtm.raw"};

TEST_ROWS(one_full_sized_file_is_enough, COUNT(full_sized))
{
    write_world();
    write_file(text("bare/%s", full_sized[row]), read_file(text("land/%s", full_sized[row])));
    struct daemon *daemon = serve("bare");
    expect_layer(daemon->guest, "world", 16, WORLD);
    expect_color(look(daemon->guest, "world"), -20, 10, ((pixel[]){ASPHALT, WATER, FOREST})[row]);
    await_source(daemon, "current", NULL);
}

TEST(a_world_of_unknown_size_still_gives_its_markers)
{
    write_biomes();
    write_prefabs("<decoration name='cave_01' position='1,2,3'/>");
    struct daemon *daemon = serve("land");
    await_source(daemon, "current", "map_info.xml");
    ck_assert_str_eq(markers(daemon->guest, ""), "cave_01_1_3: Cave");
    expect_only(daemon->guest, "world", NO_CHUNKS);
    write_info("64,64", "1");
    await_source(daemon, "current", NULL);
    expect_layer(daemon->guest, "world", 16, WORLD);
}

static const char *const bad_sizes[] = {"64", "0,0", "64.5,64", "40000,40000", "1e300,1"};

TEST_ROWS(an_impossible_size_is_named, COUNT(bad_sizes))
{
    write_world();
    write_info(bad_sizes[row], "1");
    struct daemon *daemon = serve("land");
    await_source(daemon, "current", "HeightMapSize");
    expect_layer(daemon->guest, "world", 16, WORLD);
}

static const char *const files[] = {"biomes.png",   "splat3.png",     "splat4.png",
                                    "dtm.raw",      "radiation.png",  "prefabs.xml",
                                    "map_info.xml", "spawnpoints.xml"};

TEST_ROWS(a_half_written_file_is_named_and_leaves_the_old_data, COUNT(files))
{
    write_world();
    struct daemon *daemon = serve("land");
    const char *path = text("land/%s", files[row]), *places = markers(daemon->guest, "");
    struct image before = look(daemon->admin, "radiation,biomes,world");
    struct bytes whole = read_file(path);
    cut_short(path);
    reread(daemon);
    await_source(daemon, "current", files[row]);
    expect_same_image(look(daemon->admin, "radiation,biomes,world"), before, files[row]);
    ck_assert_str_eq(markers(daemon->guest, ""), places);
    write_file(path, whole);
    await_source(daemon, "current", NULL);
}

TEST(a_damaged_file_does_not_cost_the_rest_and_counts_once_mended)
{
    write_world();
    cut_short("land/splat3.png");
    struct daemon *daemon = serve("land");
    await_source(daemon, "current", "splat3.png");
    struct image land = look(daemon->guest, "world");
    expect_color(land, -20, 10, WATER);
    expect_ridge(land);
    write_roads("land/splat3.png", 10);
    await_source(daemon, "current", NULL);
    expect_color(look(daemon->guest, "world"), -20, 10, ASPHALT);
}

TEST(packed_heights_get_advice)
{
    write_world();
    ck_assert_int_eq(rename("land/dtm.raw", "land/dtm.raw.gz"), 0);
    struct daemon *daemon = serve("land");
    await_source(daemon, "current", "gunzip");
    expect_color(look(daemon->guest, "world"), 0, -12, FOREST);
}

TEST(what_a_removed_file_gave_goes_but_an_emptied_folder_removes_nothing)
{
    write_world();
    struct daemon *daemon = serve("land", "--no-watch");
    remove_tree("land/radiation.png");
    remove_tree("land/splat3.png");
    remove_tree("land/prefabs.xml");
    reread(daemon);
    expect_only(daemon->admin, "radiation", NO_CHUNKS);
    expect_color(look(daemon->guest, "world"), 0, 10, FOREST);
    ck_assert_str_eq(markers(daemon->guest, ""), "spawn_-8_4: Spawn point");

    remove_tree("land");
    write_file("land/notes.txt", bytes_of("moved"));
    reread(daemon);
    await_source(daemon, "waiting", "none of a world's files");
    expect_layer(daemon->guest, "world", 16, WORLD);
}

TEST(a_restart_reads_nothing_again)
{
    write_world();
    expect_contains(run_chunkmap(0, "import", "land", "--db", STORE).log, "5 parts read");
    expect_contains(run_chunkmap(0, "import", "land", "--db", STORE).log, "5 unchanged");
}

TEST(the_preview_cannot_take_an_overlays_name)
{
    write_world();
    expect_contains(run_chunkmap(1, "import", "land", "--db", STORE, "--layer", "biomes").log,
                    "another name");
}

TEST(prefabs_get_plain_names_and_filler_is_left_out)
{
    static const struct {
        const char *prefab, *group, *name;
    } cases[] = {{"settlement_trader_03", "traders", "Trader"},
                 {"Trader_Jen", "traders", "Trader Jen"},
                 {"player_start1", "spawns", "Spawn point"},
                 {"gas_station5", "places", "Gas station"},
                 {"store_gun_sm_01", "places", "Gun store"},
                 {"fastfood_02", "places", "Fast food"},
                 {"château_01", "places", "Château"},
                 {"42", "places", "42"},
                 {.prefab = "rwg_tile_rural_cap"},
                 {.prefab = "part_driveway_rural_06"},
                 {.prefab = "sign_speed_65"},
                 {.prefab = "street_light_01"},
                 {.prefab = "lot_vacant_02"},
                 {.prefab = "downtown_filler_07"},
                 {.prefab = "perishton_city_blk_01"}};
    const char *entries = "";
    for (size_t i = 0; i < COUNT(cases); i++)
        entries = text("%s<decoration name='%s' position='%zu,0,0'/>", entries, cases[i].prefab, i);
    write_prefabs(entries);
    struct client *guest = serve("land")->guest;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *area = text("area=%zu,0,%zu.5,1", i, i);
        if (cases[i].name)
            ck_assert_str_eq(markers(guest, text("%s&group=%s", area, cases[i].group)),
                             text("%s_%zu_0: %s", cases[i].prefab, i, cases[i].name));
        else
            ck_assert_str_eq(markers(guest, area), "");
    }
}

TEST(an_edited_list_reads_like_a_clean_one)
{
    write_file("land/prefabs.xml",
               json(BYTE_ORDER_MARK "<?xml version='1.0' encoding='UTF-8'?>\r\n<prefabs>\r\n"
                                    "<!-- <decoration name='barn_01' position='9,9,9'/> -->\r\n"
                                    "\t<decoration position=' 1, 2, -3 ' name='cave_01' />\r\n"
                                    "\t<decoration position='1,2,-3' name='cave_01' />\r\n"
                                    "</prefabs>\r\n"));
    struct daemon *daemon = serve("land");
    ck_assert_str_eq(markers(daemon->guest, ""), "cave_01_1_-3: Cave");
    await_source(daemon, "current", NULL);
}

static const char *const bad_entries[] = {"name='barn_01' position='1,5,2,5,3'", "name='barn_01'",
                                          "position='1,2,3'"};

TEST_ROWS(a_bad_entry_is_passed_over_with_its_line, COUNT(bad_entries))
{
    write_prefabs(
        text("<decoration %s/>\n<decoration name='cave_01' position='1,2,3'/>", bad_entries[row]));
    struct daemon *daemon = serve("land");
    await_source(daemon, "current", "prefabs.xml, line 2");
    ck_assert_str_eq(markers(daemon->guest, ""), "cave_01_1_3: Cave");
}

static const struct {
    const char *name;
    int32_t reach;
    size_t traders;
} real_worlds[] = {{"a18-4k", 2048, 5}, {"v1.4-4k-rebuilt", 2048, 9}};

TEST_ROWS(a_real_world_is_drawn_whole_and_has_its_traders, COUNT(real_worlds))
{
    const char *path = real_data(text("7dtd/worlds/%s", real_worlds[row].name));
    struct client *guest = serve(path)->guest;
    int32_t reach = real_worlds[row].reach;
    expect_layer(guest, "world", (size_t)reach * reach / 64,
                 (struct area){-reach, -reach, reach, reach});
    json_t *traders = json_object_get(json_of(get(guest, "/markers?group=traders")), "markers");
    ck_assert_uint_eq(json_array_size(traders), real_worlds[row].traders);
}

/* The game shades its roads, so any shade of their colour counts. */
static bool looks_like_asphalt(pixel color)
{
    int red = (int)pixel_channel(color, 0), green = (int)pixel_channel(color, 1),
        blue = (int)pixel_channel(color, 2);
    return red > 120 && abs(green - red * 180 / 205) < 12 && abs(blue - red * 131 / 205) < 12;
}

/* Of the preview's asphalt on explored ground, when the preview is moved by (east, north). */
static double share_agreeing(struct image seen, struct image preview, int east, int north)
{
    struct area area = area_grow(seen.area, -8);
    int roads = 0, agreeing = 0;
    for (int32_t y = area.south; y < area.north; y++)
        for (int32_t x = area.west; x < area.east; x++)
            if (*image_at(seen, x, y) && *image_at(preview, x - east, y - north) == ASPHALT) {
                roads++;
                agreeing += looks_like_asphalt(*image_at(seen, x, y));
            }
    ck_assert_int_gt(roads, 10000);
    return (double)agreeing / roads;
}

TEST(the_roads_of_navezgane_lie_on_those_of_a_real_save)
{
    const char *save = real_data("7dtd/saves/v2.5-2players");
    struct client *admin = serve(save, real_data("7dtd/worlds/v2.6-navezgane-rebuilt"))->admin;
    const char *overview = "/overview?area=112,-16,1872,1760&layers=";
    struct image seen = overview_of(get(admin, text("%sworld", overview)));
    struct image preview = overview_of(get(admin, text("%spreview", overview)));
    double share = share_agreeing(seen, preview, 0, 0);
    expect(share > 0.9, "only %.3f of the preview's asphalt is the save's too", share);
    static const int moves[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < COUNT(moves); i++)
        expect(share_agreeing(seen, preview, moves[i][0], moves[i][1]) < share,
               "the roads fit better when moved by %d,%d", moves[i][0], moves[i][1]);
}
