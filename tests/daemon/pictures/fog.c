/* Soft edges, a party's map, and revealing. */
#include "tests/support/api.h"
#include "tests/support/events.h"

/* Ragged land around the origin, where four tiles meet at every level. */
static struct chunks ragged_land(uint64_t seed)
{
    struct model *model = model_of(NO_CHUNKS);
    for (int32_t y = -4; y < 4; y++)
        for (int32_t x = -4; x < 4; x++)
            if (random_below(&seed, 3))
                model_write(model, speckled(x, y, seed));
    return (struct chunks){model->chunks.items, model->chunks.count};
}

TEST(soft_edges_agree_across_tile_borders)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "a", ragged_land(1));
    write_chunks(daemon, "b", ragged_land(2));
    static const char *const choices[] = {"layers=a", "layers=a,b"};
    for (size_t choice = 0; choice < COUNT(choices); choice++)
        for (int level = 0; level <= 4; level++) {
            const char *soft = text("%s&fog=soft", choices[choice]);
            struct image tiles[4];
            for (int i = 0; i < 4; i++) {
                struct tile_id id = {level, -(i % 2), -(i / 2)};
                tiles[i] = get_tile(daemon->admin, id, soft);
                for (int other = 0; other < i; other++)
                    expect_agreement(tiles[i], tiles[other], text("level %d, %s", level, soft));
            }
            const char *path = text("/tiles/%d/0/0?", level);
            bool is_hard =
                bytes_equal(get(daemon->admin, text("%s%s", path, soft)).body,
                            get(daemon->admin, text("%s%s", path, choices[choice])).body);
            expect(is_hard == (level == 4), "level %d is %s", level, is_hard ? "hard" : "soft");
        }
}

static unsigned alpha_at(struct daemon *daemon, struct tile_id tile, int32_t x, int32_t y)
{
    return pixel_alpha(color_at(get_tile(daemon->guest, tile, "fog=soft"), x, y));
}

TEST(a_chunk_that_comes_or_goes_refreshes_its_neighbours_edges_in_other_tiles)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){-3, -3, 3, 3}, 1));
    static const struct {
        struct tile_id tile;
        int32_t x, y;
    } neighbours[] = {{{0, -1, 0}, -3, 8}, {{0, 0, -1}, 8, -3}, {{0, -1, -1}, -3, -3}};
    struct stream *stream = listen_to(daemon->guest, "");
    for (int step = 0; step < 3; step++) {
        bool is_there = step != 1;
        if (step) {
            write_chunks(daemon, "world", CHUNKS(plain(0, 0, is_there ? RED : FOG)));
            await_tiles(stream, "world", (struct area){-16, -16, 32, 32});
        }
        for (size_t i = 0; i < COUNT(neighbours); i++) {
            unsigned alpha = alpha_at(daemon, neighbours[i].tile, neighbours[i].x, neighbours[i].y);
            expect((alpha == 255) == is_there, "step %d: neighbour %zu has alpha %u", step, i,
                   alpha);
        }
    }
}

TEST(a_party_has_no_fog_where_its_members_maps_meet)
{
    struct daemon *daemon = serve();
    struct chunks west = speckled_block((struct area){1, 1, 4, 6}, 1);
    struct chunks east = speckled_block((struct area){4, 1, 7, 6}, 1);
    write_chunks(daemon, "player.1,world", west);
    write_chunks(daemon, "player.2,world", east);
    struct client *party = grant(daemon, "'role':'read','layers':['player.1','player.2']");
    expect_same_image(get_tile(party, (struct tile_id){0}, "layers=player.1,player.2&fog=soft"),
                      get_tile(party, (struct tile_id){0}, "fog=soft"), "the party's map");
}

static struct reply reveal(struct client *client, const char *query)
{
    return post(client, text("/reveal?%s", query), bytes_of(""));
}

static struct daemon *serve_three_chunks(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(-1, 0, RED), plain(0, 0, RED), plain(1, 0, RED)));
    return daemon;
}

TEST(revealing_copies_the_chunks_that_an_area_touches)
{
    struct daemon *daemon = serve_three_chunks();
    struct stream *stream = listen_to(daemon->admin, "layers=b");
    struct chunks touched = CHUNKS(plain(-1, 0, RED), plain(0, 0, RED));
    expect_json(reveal(daemon->admin, "layers=a,b&area=-1,5,16,6"), "{'changed':4}");
    expect_only(daemon->admin, "a", touched);
    expect_only(daemon->admin, "b", touched);
    await_tiles(stream, "b", area_of_cell(0, 0, CHUNK_SHIFT));
    struct image coarse = get_tile(daemon->admin, (struct tile_id){LEVEL_MAX, 0, 0}, "layers=a");
    expect_same_image(
        coarse, model_draw(model_of(touched), (struct window){LEVEL_MAX, coarse.area}), "level 17");

    expect_json(reveal(daemon->admin, "layers=a"), "{'changed':1}");
    expect_json(reveal(daemon->admin, "layers=a"), "{'changed':0}");
}

TEST(revealing_keeps_what_a_player_remembers_unless_told_to_overwrite)
{
    struct daemon *daemon = serve_three_chunks();
    write_chunks(daemon, "a", CHUNKS(plain(0, 0, BLUE), plain(2, 0, BLUE)));
    expect_json(reveal(daemon->admin, "layers=a"), "{'changed':2}");
    expect_chunk(daemon->admin, "a", plain(0, 0, BLUE));

    expect_json(reveal(daemon->admin, "layers=a&overwrite=1"), "{'changed':1}");
    expect_only(daemon->admin, "a",
                CHUNKS(plain(-1, 0, RED), plain(0, 0, RED), plain(1, 0, RED), plain(2, 0, BLUE)));
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, GREEN)));
    expect_chunk(daemon->admin, "a", plain(0, 0, RED));
}

TEST(a_writer_reveals_from_what_it_may_read_into_what_it_may_write)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "team.1,other", CHUNKS(plain(0, 0, BLUE)));
    struct client *writer = grant(daemon, "'role':'write','layers':['team.*']");
    expect_problem(reveal(writer, "from=other&layers=team.2"), 403, "layer");
    expect_problem(reveal(writer, "from=team.1"), 403, "layer");
    expect_only(daemon->admin, "team.2", NO_CHUNKS);
    expect_json(reveal(writer, "from=team.1&layers=team.2"), "{'changed':1}");
    expect_json(reveal(writer, "layers=team.2"), "{'changed':0}");
}

TEST(a_mistyped_reveal_reveals_nothing)
{
    struct daemon *daemon = serve_three_chunks();
    expect_problem(reveal(daemon->admin, "layers=a&aera=0,0,1,1"), 400, "aera");
    expect_problem(reveal(daemon->admin, "layers=a&area="), 400, "area");
    expect_problem(reveal(daemon->admin, "layers=a&overwrite=perhaps"), 400, "overwrite");
    expect_problem(reveal(daemon->admin, "layers=a&from=a%20b"), 400, "");
    expect_problem(reveal(daemon->admin, "layers=a&content_key=other"), 409, "initial");
    expect_only(daemon->admin, "a", NO_CHUNKS);
}
