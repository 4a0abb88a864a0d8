/* People leave copies of a player's map in a 7 Days to Die save. Being new files, they would have
 * the last word in the world layer. */
#include "tests/support/api.h"
#include "tests/support/games/saves.h"

#define EOS "EOS_0002ab34cd56ef78ab90cd12ef34ab56"
#define STEAM "76561190000000001"
#define PLAYERS "save/Player/"

static void write_player(const char *name, struct chunks chunks)
{
    const char *path = text(PLAYERS "%s", name);
    if (strstr(name, ".map"))
        write_map_file(path, 3, chunks);
    else
        write_regions(path, chunks);
}

static const struct {
    const char *player, *copy;
} copies[] = {
    {EOS, EOS ".bak"},
    {EOS, EOS " - Copy (2)"},
    {EOS, EOS "_vorher"},
    {EOS, EOS "2"},
    {EOS, "Kopie von " EOS},
    {EOS, "old_" EOS},
    {EOS, "New folder"},
    {EOS, "EOS_0002ab34cd56ef78ab90cd12ef34ab57.bak"},
    {STEAM ".map", STEAM " - копия.map"},
    {STEAM ".map", STEAM ".map.bak"},
    {STEAM ".map", STEAM ".sync-conflict-20260101.map"},
    {"Local_Ann", "Local_Ann.BAK"},
    {"Local_Ann", "Local_Ann - Kopie"},
    {"Local_Ann", "Local_Ann (1)"},
    {"Local_Ann", "Local_Ann copy 2"},
    {"Local_Ann", "Copy of Local_Ann"},
    {"Local_Ann", "Local_Ann~"},
    {"Local_Ann", "Local_Ann-2026-01-31"},
};

TEST_ROWS(a_copy_is_passed_over_and_named, COUNT(copies))
{
    write_player(copies[row].player, CHUNKS(plain(0, 0, BLUE)));
    run_chunkmap(0, "import", "save", "--db", STORE);
    write_player(copies[row].copy, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save");
    await_source(daemon, "current", text("%s is passed over", copies[row].copy));
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE)));
}

TEST(a_copy_of_one_region_is_passed_over_and_named)
{
    write_player(EOS, CHUNKS(plain(0, 0, RED)));
    run_shell("cd " PLAYERS EOS "; cp r.0.0.7rm 'r.0.0 - Copy.7rm'; cp r.0.0.7rm r.0.0.7rm.bak");
    write_player(EOS, CHUNKS(plain(0, 0, BLUE)));
    struct daemon *daemon = serve("save");
    await_source(daemon, "current", "and 1 more like it are passed over");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE)));
}

TEST(players_of_every_platform_are_no_copies)
{
    const char *players[] = {EOS,
                             "Steam_" STEAM,
                             STEAM ".map",
                             "Local_Goldie",
                             "Local_Ann Lee",
                             "XBL_0123456789ABCDEF0123456789ABCDEF01234567",
                             "PSN_1234567890123456789"};
    for (int i = 0; i < (int)COUNT(players); i++)
        write_player(players[i], CHUNKS(plain(i, 0, BLUE)));
    write_file(PLAYERS EOS ".ttp.bak", NO_BYTES);
    struct daemon *daemon = serve("save");
    await_source(daemon, "current", NULL);
    expect_layer(daemon->guest, "world", COUNT(players), (struct area){0, 0, 112, 16});
}

/* A copy that is named as the source itself is read, which spoils the store as a copy in the save
 * did. The repair is the manual's. */
TEST(a_world_that_a_copy_has_overwritten_is_put_right)
{
    write_player(EOS, CHUNKS(plain(0, 0, BLUE)));
    run_chunkmap(0, "import", "save", "--db", STORE);
    write_player(EOS ".bak", CHUNKS(plain(0, 0, RED)));
    run_chunkmap(0, "import", (PLAYERS EOS ".bak"), "--db", STORE);
    struct daemon *daemon = serve("save");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));

    expect_json(post(daemon->admin, "/reveal?from=player." EOS "&overwrite=1", NO_BYTES),
                "{'changed':1}");
    expect_json(del(daemon->admin, "/chunks?layers=player." EOS ".bak&area=all"), "{'changed':1}");
    expect_json(post(daemon->admin, "/invalidate", NO_BYTES), "{'changed':0}");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE)));
}
