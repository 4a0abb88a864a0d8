#include "core/image/palette.h"
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/geometry.h"

#include <math.h>

TEST(the_demo_is_a_varied_world_with_markers_and_a_history)
{
    struct daemon *daemon = serve("--demo");
    struct reply overview = get(daemon->guest, "/overview?max=512");
    struct image image = overview_of(overview);
    ck_assert_uint_gt(count_visible(image), 10000);

    struct palette *palette = scratch(sizeof *palette);
    size_t pixels = image.stride * area_height(image.area);
    palette_init(palette);
    palette_index(palette, image.pixels, pixels, scratch(pixels));
    ck_assert_int_gt(palette->count, 30);

    const char *path = text("/markers?area=%s", header(overview, "X-Map-Bounds"));
    json_t *markers = json_object_get(json_of(get(daemon->guest, path)), "markers");
    ck_assert_uint_ge(json_array_size(markers), 3);

    json_t *moments = json_object_get(json_of(get(daemon->guest, "/moments")), "moments");
    ck_assert_uint_ge(json_array_size(moments), 21);
    size_t charted = 0;
    for (int moment = 1; moment <= 21; moment++) {
        size_t before = charted;
        charted = count_visible(overview_of(get(
            daemon->guest, text("/overview?area=-1536,-1024,1536,1024&max=256&at=%d", moment))));
        ck_assert_uint_gt(charted, before);
    }
    /* The first town has grown over land that was known on the first day, and so has a player's. */
    expect_status(get(daemon->guest, "/chunks/2/2?at=1"), 200);
    expect_json(get(daemon->guest, "/changes?since=1&at=21&area=32,32,48,48"), "{'chunks':1}");
    expect_status(get(daemon->admin, "/chunks/-45/21?layer=player.scout&at=1"), 404);
    expect_status(get(daemon->admin, "/chunks/-45/21?layer=player.scout&at=21"), 200);

    /* Its town has roofs and trees, and mountains rise in the north. */
    struct served_blocks town = get_square(daemon->guest, 0, 0, "");
    unsigned shapes = 0;
    for (size_t i = 0; i < town.count; i++)
        shapes |= 1U << town.items[i].shape;
    ck_assert(shapes >> SHAPE_STAIRS & shapes >> SHAPE_LEAVES & shapes >> SHAPE_TURF & 1);
    ck_assert_double_gt(get_height(daemon->guest, 3, 15, 70, ""), 60);
}

static double coordinate(struct event event, const char *axis)
{
    return json_number_value(json_object_get(event.data, axis));
}

TEST(the_demos_explorers_walk_and_uncover_land)
{
    struct daemon *daemon = serve("--demo");
    struct stream *stream = listen_to(daemon->admin, "");
    static const char *const explorers[] = {"scout", "surveyor", "ranger"};
    for (size_t i = 0; i < COUNT(explorers); i++) {
        const char *pattern = text("{'id':'live','layer':'shared.%s'}", explorers[i]);
        struct event first = await_event(stream, "marker", pattern);
        struct event later = await_event(stream, "marker", pattern);
        double x = coordinate(later, "x"), y = coordinate(later, "y");
        expect(x != coordinate(first, "x") || y != coordinate(first, "y"), "%s stands", later.text);
        ck_assert_ptr_nonnull(json_object_get(later.data, "ttl"));
        ck_assert_ptr_nonnull(json_object_get(later.data, "heading"));

        const char *ground =
            text("/chunks/%.0f/%.0f", floor(x / CHUNK_SIDE), floor(y / CHUNK_SIDE));
        expect_status(get(daemon->guest, ground), 200);
        expect_status(get(daemon->admin, text("%s?layer=player.%s", ground, explorers[i])), 200);
    }
    await_event(stream, "tiles", "{'layer':'player.scout'}");
    await_event(stream, "tiles", "{'layer':'world'}");
}

TEST(a_visitor_of_the_demo_signs_in_as_an_explorer_and_as_nobody_else)
{
    struct daemon *daemon = serve("--demo", "--private");
    json_t *begun = json_of(expect_json(post(daemon->guest, "/sign-in", bytes_of("")),
                                        "{'explorers':[{'id':'scout'},{},{}]}"));
    const char *path = text("/sign-in/%s", json_string_value(json_object_get(begun, "code")));
    expect_status(post(daemon->guest, path, json("{'player':'ann'}")), 403);
    expect_status(post(daemon->guest, path, json("{'player':'scout'}")), 200);
    struct client *browser =
        client_new(daemon->origin, json_string_value(json_object_get(begun, "secret")));
    json_t *done = json_of(get(browser, "/sign-in"));
    browser = client_new(daemon->origin, json_string_value(json_object_get(done, "token")));
    expect_json(get(browser, "/players"), "{'players':[{'id':'scout'},{'id':'surveyor'}]}");
}

TEST(the_demo_returns_to_its_own_world_and_keeps_out_of_a_real_one)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    stop(daemon);
    expect_contains(
        run_chunkmap(1, "serve", "--demo", "--db", STORE, "--listen", "127.0.0.1:0").log,
        "not the demo's");

    stop(serve("--demo", "--map", "demo"));
    stop(serve("--demo", "--map", "demo"));
    expect_only(serve()->guest, "world", CHUNKS(plain(0, 0, RED)));
}
