/* Many tiles in one reply. */
#include "tests/support/api.h"

#define BATCH "/tiles/0?fog=soft&places=0,0,-1,0,5,5,0,0"

static struct reply get_unless(struct client *client, const char *etag)
{
    return ask(client,
               (struct request){"GET", BATCH, .headers = {text("If-None-Match: %s", etag)}});
}

TEST(a_batch_holds_the_single_tiles_in_order_and_is_fresh)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){-2, 0, 2, 2}, 1));
    get(daemon->guest, "/tiles/0/-1/0?fog=soft");
    struct reply batch = expect_status(get(daemon->guest, BATCH), 200);
    struct buffer expected = {0};
    const char *places[] = {"0/0", "-1/0", "5/5", "0/0"};
    for (size_t i = 0; i < COUNT(places); i++) {
        struct bytes tile = get(daemon->guest, text("/tiles/0/%s?fog=soft", places[i])).body;
        buffer_append(&expected, &(uint32_t){tile.size}, sizeof(uint32_t));
        buffer_append(&expected, tile.data, tile.size);
    }
    ck_assert(bytes_equal(batch.body, bytes_from(&expected)));

    expect_status(get_unless(daemon->guest, header(batch, "ETag")), 304);
    write_chunks(daemon, "world", CHUNKS(plain(-8, 8, RED)));
    expect_status(get_unless(daemon->guest, header(batch, "ETag")), 200);
}

TEST(a_batch_is_bounded_and_says_what_is_wrong)
{
    struct daemon *daemon = serve();
    const char *many = "0,0";
    for (int i = 1; i <= 64; i++)
        many = text("%s,%d,0", many, i);
    expect_problem(get(daemon->guest, text("/tiles/0?places=%s", many)), 422, "64 tiles");
    expect_problem(get(daemon->guest, "/tiles/0"), 400, "places");
    expect_problem(get(daemon->guest, "/tiles/0?places=1,2,3"), 400, "pairs");
    expect_problem(get(daemon->guest, "/tiles/0?places=1,north"), 400, "pairs");
    expect_problem(get(daemon->guest, "/tiles/17?places=0,0,1,0"), 404, "from -1 to 0");
    expect_status(get(daemon->guest, "/tiles/0?places=0,0&layers=player.7"), 401);
}

TEST(a_first_view_names_the_batch_that_it_is_and_keeps_to_the_callers_land)
{
    struct daemon *daemon = serve("--private");
    write_chunks(daemon, "world,player.7", CHUNKS(plain(3, 4, RED)));
    ck_assert_uint_eq(expect_status(get(daemon->guest, "/tiles/first-view"), 200).body.size, 0);
    struct client *player = grant(daemon, "'role':'player','player':'7'");
    struct reply first = expect_status(get(player, "/tiles/first-view"), 200);
    expect_header(first, "Content-Location", "0?layers=player.7&fog=soft&places=0,0");
    ck_assert(bytes_equal(first.body, get(player, "/tiles/0?fog=soft&places=0,0").body));
}
