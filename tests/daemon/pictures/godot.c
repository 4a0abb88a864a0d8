/* deploy/godot/minimap.gd, in the real engine. */
#include "tests/support/api.h"

static const char *play(const struct daemon *daemon, const char *token)
{
    need_program("godot3-server");
    write_file("project.godot", NO_BYTES);
    write_file("minimap.gd", read_file(SOURCE_FOLDER "/deploy/godot/minimap.gd"));
    write_file("game.gd", read_file(SOURCE_FOLDER "/tests/daemon/pictures/godot.gd"));
    setenv("PORT", text("%d", daemon->port), true);
    setenv("TOKEN", token, true);
    return run_shell("GROUND=$(base64 -w0 ground.png) exec godot3-server --path . -s game.gd").log;
}

static void write_ground(struct daemon *daemon)
{
    write_chunks(daemon, "ground", CHUNKS(speckled(2, -1, 1)));
    run_chunkmap(0, "export", "--db", STORE, "--layers", "ground", "ground.png");
}

TEST(a_game_pushes_a_chunk_and_a_marker_and_shows_its_minimap)
{
    struct daemon *daemon = serve("--private");
    write_ground(daemon);
    play(daemon, grant(daemon, "'role':'write','layers':['world']")->token);

    expect_only(daemon->admin, "world", CHUNKS(speckled(2, -1, 1)));
    json_t *marker = json_of(expect_status(get(daemon->admin, "/markers/player%201"), 200));
    const char *const names[] = {"x", "y", "height", "heading"};
    const double values[] = {40, -8, 3, 90};
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(json_number_value(json_object_get(marker, names[i])), values[i],
                                1e-3);

    /* The player faces east, so the chunk's north-east corner is at its upper left, and the N
     * at the left. A block is 4 pixels, and the arrow covers the middle. */
    struct image shown = decode_png(read_file("shown.png"), -128, -128);
    expect_size(shown, 256, 256);
    struct chunk ground = speckled(2, -1, 1);
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 3; x++)
            expect_color(shown, 4 * (7 - y) + 2, 4 * (x - 8) + 2, ground.pixels[16 * y + x]);
    expect_color(shown, 0, 2, RGB(0x2f, 0x7d, 0xf6));
    expect_color(shown, -126, 0, RGB(0xd9, 0x3a, 0x40));
}

TEST(a_players_minimap_has_only_the_land_that_they_have_seen)
{
    struct daemon *daemon = serve("--explore-radius", "12");
    write_ground(daemon);
    setenv("PLAYER", "ann", true);
    play(daemon, grant(daemon, "'role':'game','layers':['world']")->token);

    /* She faces east, and a block is 2 pixels. The chunk that she has not seen lies behind her. */
    expect_layer(daemon->admin, "world", 2, (struct area){0, -16, 48, 0});
    struct image shown = decode_png(read_file("shown.png"), -128, -128);
    expect_color(shown, 0, 2, RGB(0xff, 0xc5, 0x3d));
    expect_color(shown, 0, -64, 0);
    ck_assert_uint_ne(color_at(shown, 0, -12), 0);
}

TEST(a_refusal_is_reported_and_the_game_goes_on)
{
    struct daemon *daemon = serve();
    write_ground(daemon);
    expect_contains(play(daemon, "wrong"), "the token is unknown");
}
