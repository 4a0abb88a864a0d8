#include "tests/support/api.h"

#define TILE(level, x, y) ((struct tile_id){level, x, y})
#define GLASS RGBA(255, 0, 0, 128)

static struct daemon *serve_red_chunk(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(3, 4, RED)));
    return daemon;
}

static struct reply get_unless(struct client *client, const char *path, const char *etags)
{
    return ask(client,
               (struct request){"GET", path, .headers = {text("If-None-Match: %s", etags)}});
}

TEST(a_tile_is_north_up_and_a_chunk_comes_south_first)
{
    struct daemon *daemon = serve();
    struct chunk chunk = plain(0, 15, BLACK);
    chunk.pixels[0] = RED;
    chunk.pixels[255] = BLUE;
    write_chunks(daemon, "world", CHUNKS(chunk));

    struct image tile = get_tile(daemon->guest, TILE(0, 0, 0), "");
    expect_color(tile, 0, 240, RED);
    expect_color(tile, 15, 255, BLUE);
    ck_assert_uint_eq(count_visible(tile), 256);
}

TEST(a_tile_can_come_without_its_border)
{
    struct daemon *daemon = serve_red_chunk();
    struct reply reply = expect_status(get(daemon->guest, "/tiles/0/0/0?border=0"), 200);
    struct image bare = decode_png(reply.body, 0, 0);
    expect_size(bare, 256, 256);
    expect_agreement(bare, get_tile(daemon->guest, TILE(0, 0, 0), ""), "without the border");
}

TEST(an_unexplored_tile_is_transparent)
{
    struct daemon *daemon = serve_red_chunk();
    ck_assert_uint_eq(count_visible(get_tile(daemon->guest, TILE(0, -131072, 131071), "")), 0);
    ck_assert_uint_eq(count_visible(get_tile(daemon->admin, TILE(0, 0, 0), "layers=unused")), 0);
}

TEST(every_spelling_of_a_tile_gives_the_same_bytes)
{
    static const char *const paths[] = {
        "/tiles/0/0/0.png",
        "/maps/main/tiles/0/0/0",
        "/tiles/0/0/0?layers=world&fog=hard&border=1",
        "/tiles/0/0/0?t=12345&unknown",
    };
    struct daemon *daemon = serve_red_chunk();
    struct bytes png = get(daemon->guest, "/tiles/0/0/0").body;
    for (size_t i = 0; i < COUNT(paths); i++)
        expect(bytes_equal(expect_status(get(daemon->guest, paths[i]), 200).body, png),
               "%s differs", paths[i]);
}

TEST(a_bad_tile_request_is_told_why)
{
    static const struct {
        const char *path;
        int status;
        const char *cause;
    } cases[] = {
        {"/tiles/a/0/0", 400, "level"},
        {"/tiles/0/1.5/0", 400, "1.5"},
        {"/tiles/0/0/0x1", 400, "0x1"},
        {"/tiles/0/0/0.jpg", 400, "0.jpg"},
        {"/tiles/0/0/%FF", 400, ""},
        {"/tiles/18/0/0", 404, "17"},
        {"/tiles/-1/0/0", 404, "level"},
        {"/tiles/17/1/0", 404, ""},
        {"/tiles/0/131072/0", 404, ""},
        {"/tiles/0/0/-131073", 404, ""},
        {"/tiles/0/4294967296/0", 404, ""},
        {"/tiles/0/99999999999999999999999/0", 404, ""},
        {"/tiles/0/0/0?fog=thick", 400, "fog"},
        {"/tiles/0/0/0?border=2", 400, "border"},
        {"/tiles/0/0/0?layers=a%20b", 400, "layer"},
        {"/tiles/0/0/0?layers=a,,b", 400, "layer"},
        {"/maps/nowhere/tiles/0/0/0", 404, "nowhere"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_problem(get(daemon->admin, cases[i].path), cases[i].status, cases[i].cause);
}

TEST(a_request_may_name_32_layers)
{
    struct daemon *daemon = serve_red_chunk();
    const char *layers = "layers=world";
    for (int i = 1; i < 32; i++)
        layers = text("%s,layer%d", layers, i);
    expect_color(get_tile(daemon->admin, TILE(0, 0, 0), layers), 48, 64, RED);
    expect_problem(get(daemon->admin, text("/tiles/0/0/0?%s,more", layers)), 422, "32");
}

TEST(a_tile_that_the_client_has_is_not_sent_again)
{
    struct daemon *daemon = serve_red_chunk();
    struct reply first = get(daemon->guest, "/tiles/0/0/0");
    expect_header(first, "Cache-Control", "no-cache");
    expect_header(first, "X-Content-Key", "initial");
    const char *etag = header(first, "ETag");
    ck_assert_ptr_nonnull(etag);

    const char *forms[] = {etag, text("W/%s", etag), text("\"other\", %s", etag), "*"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct reply again =
            expect_status(get_unless(daemon->guest, "/tiles/0/0/0", forms[i]), 304);
        expect_header(again, "ETag", etag);
        ck_assert_uint_eq(again.body.size, 0);
        ck_assert_pstr_ne(header(again, "Content-Length"), "0");
    }
    expect_status(get_unless(daemon->guest, "/tiles/0/0/0", "\"other\""), 200);
}

TEST(an_etag_follows_the_bytes_alone)
{
    struct daemon *daemon = serve_red_chunk();
    const char *etag = header(get(daemon->guest, "/tiles/0/0/0"), "ETag");
    write_chunks(daemon, "world", CHUNKS(plain(3, 4, BLUE)));
    expect_status(get_unless(daemon->guest, "/tiles/0/0/0", etag), 200);

    write_chunks(daemon, "world", CHUNKS(plain(3, 4, RED)));
    stop(daemon);
    expect_status(get_unless(serve()->guest, "/tiles/0/0/0", etag), 304);
}

TEST(the_first_layer_named_lies_on_top)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "glass", CHUNKS(plain(0, 0, GLASS), plain(1, 0, GLASS)));
    write_chunks(daemon, "sea", CHUNKS(plain(0, 0, BLUE), plain(2, 0, BLUE)));

    struct image tile = get_tile(daemon->admin, TILE(0, 0, 0), "layers=glass,sea");
    expect_color(tile, 0, 0, RGB(128, 0, 127));
    expect_color(tile, 16, 0, GLASS);
    expect_color(tile, 32, 0, BLUE);
    expect_color(get_tile(daemon->admin, TILE(0, 0, 0), "layers=sea,glass"), 0, 0, BLUE);
}

TEST(soft_fog_fades_only_the_chunks_at_the_edge)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "a", speckled_block((struct area){1, 1, 3, 4}, 1));
    write_chunks(daemon, "b", speckled_block((struct area){3, 1, 4, 4}, 1));
    struct image hard = get_tile(daemon->admin, TILE(0, 0, 0), "layers=a,b");
    struct image soft = get_tile(daemon->admin, TILE(0, 0, 0), "layers=a,b&fog=soft");

    expect_agreement(image_crop(soft, (struct area){32, 32, 48, 48}), hard, "the middle");
    ck_assert_uint_eq(count_visible(soft),
                      count_visible(image_crop(soft, (struct area){16, 16, 64, 64})));
    ck_assert_uint_lt(pixel_alpha(color_at(soft, 16, 40)), 64);
    for (int x = 16; x < 32; x++)
        ck_assert_uint_le(pixel_alpha(color_at(soft, x, 40)),
                          pixel_alpha(color_at(soft, x + 1, 40)));
    expect_same_image(get_tile(daemon->admin, TILE(4, 0, 0), "layers=a,b&fog=soft"),
                      get_tile(daemon->admin, TILE(4, 0, 0), "layers=a,b"), "level 4");
}

static unsigned border_alpha(struct daemon *daemon)
{
    return pixel_alpha(color_at(get_tile(daemon->guest, TILE(3, 0, 0), "fog=soft"), 256, 2));
}

TEST(a_new_chunk_beyond_the_border_firms_a_tiles_soft_fog)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){127, 0, 129, 3}, 1));
    ck_assert_uint_lt(border_alpha(daemon), 255);
    write_chunks(daemon, "world", speckled_block((struct area){129, 0, 130, 3}, 1));
    ck_assert_uint_eq(border_alpha(daemon), 255);
}
