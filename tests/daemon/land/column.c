/* GET /column reads the top block at a place from a Minecraft world's files. */
#include "tests/support/config.h"
#include "tests/support/games/games.h"
#include "tests/support/games/nbt.h"
#include "tests/support/players.h"

#define NOTHING "'height':null,'block':null,'biome':null"

/* A pillar of sand stands at x -3, z 21, under a barrier. */
static const char *pillar(int x, int y, int z)
{
    if (x == -3 && z == 21 && y > 3)
        return y <= 40 ? "sand" : y == 90 ? "barrier" : NULL;
    return stone_floor(x, y, z);
}

static struct mc_chunk in_desert(int x, int z)
{
    struct buffer numbers = {0};
    for (int i = 0; i < 1024; i++)
        buffer_append_text(&numbers, i ? ",2" : "2");
    return with_fields((struct mc_chunk){x, z, pillar, .version = V1_16},
                       text("{'Biomes:I':[%s]}", bytes_from(&numbers).data));
}

static void write_desert(void)
{
    WRITE_MCA("world/region", in_desert(-1, 1), in_desert(-30, 1));
}

static void expect_reason(struct reply reply, const char *reason)
{
    expect_contains(expect_json(reply, "{" NOTHING "}").body.data, reason);
}

TEST(a_column_has_a_height_a_block_and_a_biome)
{
    write_desert();
    struct client *guest = serve("world")->guest;
    expect_json(get(guest, "/info"), "{'columns':true,'grid':{'chunk':16,'region':512}}");
    expect_json(get(guest, "/column?x=-2.5&y=-21.5"),
                "{'height':40,'block':'sand','biome':'desert','reason':null}");
    expect_json(get(guest, "/column?x=-2.5&y=-20.5"), "{'height':3,'block':'stone'}");
    expect_reason(get(guest, "/column?x=0&y=0"), "explored");
    expect_reason(get(guest, "/column?x=1e14&y=0"), "explored");
    expect_problem(get(guest, "/column?x=1"), 400, "`y`");
}

static const char *cavern(int x, int y, int z)
{
    (void)z;
    return y < 0 ? NULL : y == 30 ? "lava" : y < 30 || y > 100 || x == 5 ? "netherrack" : NULL;
}

TEST(a_column_is_seen_from_below_the_roof_or_from_within_its_floor)
{
    write_desert();
    WRITE_MCA("world/DIM-1/region", {.blocks = cavern});
    struct client *guest =
        serve_config("{'maps':[{'id':'main','sources':[{'path':'world','floor':[21,99]},"
                     "{'path':'world','layer':'low','floor':[0,20]}]},"
                     "{'id':'nether','sources':['world/DIM-1']}]}")
            ->guest;
    expect_json(get(guest, "/maps/nether/column?x=1&y=-1"), "{'height':30,'block':'lava'}");
    expect_reason(get(guest, "/maps/nether/column?x=5&y=-1"), "no open ground");
    expect_json(get(guest, "/column?x=-2.5&y=-21.5&layers=low"), "{'height':20}");
}

TEST(a_player_learns_blocks_heights_and_biomes_only_within_their_sight)
{
    write_desert();
    struct daemon *daemon = serve("world", "--private", "--explore-radius", "40");
    push_player(daemon, "ann", "'x':0,'y':-20,'ttl':600");
    struct client *ann = sign_in_as(daemon, "ann"), *bob = sign_in_as(daemon, "bob");
    const char *path = "/column?x=-2.5&y=-21.5&layers=player.ann";
    expect_json(get(ann, path), "{'height':40,'biome':'desert'}");
    expect_reason(get(ann, "/column?x=-470&y=-21.5&layers=player.ann"), "explored");
    expect_status(get(ann, "/column?x=-2.5&y=-21.5&layers=world"), 403);
    expect_status(get(bob, path), 403);
    expect_status(get(daemon->guest, path), 401);

    push_player(daemon, "ann", "'x':-470,'y':-20,'ttl':600");
    expect_json(get(ann, path), "{'height':null,'block':null,'biome':null}");
    expect_json(get(daemon->admin, path), "{'height':40}");
}

TEST(the_past_and_a_map_without_such_files_say_why_they_have_no_columns)
{
    write_desert();
    struct daemon *daemon = serve("world", "--no-watch");
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    expect_reason(get(daemon->admin, "/column?x=-2&y=-21&at=1"), "the past");
    switch_world(daemon, "second");
    expect_reason(get(daemon->admin, "/column?x=-2&y=-21&season=initial"), "the past");
    write_file("world/region/r.-1.0.mca", bytes_of("half"));
    expect_reason(get(daemon->guest, "/column?x=-2&y=-21"), "cannot be read");
    stop(daemon);

    struct client *guest = serve()->guest;
    expect_json(get(guest, "/info"), "{'columns':false}");
    expect_reason(get(guest, "/column?x=-2&y=-21"), "no game's files");
}
