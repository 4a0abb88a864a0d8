/* These tests make colours files from jars and from Luanti's mods. */
#include "tests/support/api.h"
#include "tests/support/games/jars.h"
#include "tests/support/games/minecraft.h"

#include <unistd.h>

#define OUTPUT "colors.txt"
#define GREY RGB(140, 140, 140)

static struct jar_file asset(const char *mod, const char *path, const char *json)
{
    struct bytes content = bytes_of(text("%s", json));
    for (char *quote; (quote = strchr(content.data, '\''));)
        *quote = '"';
    return (struct jar_file){text("assets/%s/%s.json", mod, path), content};
}

static struct jar_file states(const char *block)
{
    return asset("gems", text("blockstates/%s", block),
                 text("{'variants':{'':{'model':'gems:block/%s'}}}", block));
}

static struct jar_file model(const char *block, const char *parent, const char *textures)
{
    return asset("gems", text("models/block/%s", block),
                 text("{'parent':'%s','textures':{%s}}", parent, textures));
}

static struct jar_file picture(const char *name, pixel left, pixel right)
{
    return (struct jar_file){text("assets/gems/textures/%s.png", name), texture(left, right)};
}

static void write_client(void)
{
    WRITE_JAR("client.jar", asset("minecraft", "blockstates/stone", "{}"),
              asset("minecraft", "models/block/tinted",
                    "{'elements':[{'from':[7,0,7],'to':[9,20,9],'faces':{'up':{'texture':'#pin'}}},"
                    "{'from':[0,0,0],'to':[16,16,16],'faces':{'up':{'texture':'#lid',"
                    "'tintindex':0}}}],'textures':{'lid':'#cover'}}"),
              {"assets/minecraft/textures/block/fluff.png", texture(GREY, FOG)});
}

static void write_mod(void)
{
    write_file("mods/notes.txt", NO_BYTES);
    WRITE_JAR(
        "mods/gems.jar", picture("ruby", RGB(200, 0, 10), RGBA(100, 60, 10, 51)),
        picture("blue", BLUE, BLUE), states("ruby"),
        model("ruby", "block/cube_all", "'particle':'gems:blue','all':'gems:ruby'"),
        states("fluff"),
        model("fluff", "minecraft:block/tinted", "'pin':'gems:blue','cover':'block/fluff'"),
        states("wisp"), model("wisp", "block/cross", "'cross':'gems:blue'"),
        asset("gems", "blockstates/pillar",
              "{'variants':{'axis=x':{'model':'gems:block/ruby'},"
              "'axis=y':[{'model':'gems:block/pillar'}]}}"),
        model("pillar", "block/cube_column", "'side':'gems:ruby','end':{'sprite':'gems:blue'}"),
        asset("gems", "blockstates/wall", "{'multipart':[{'apply':{'model':'gems:block/ruby'}}]}"));
}

static const char *modded(int x, int y, int z)
{
    (void)z;
    return y == 61 ? "gems:wisp" : y != 60 ? NULL : x < 8 ? "gems:ruby" : "gems:fluff";
}

TEST(the_tops_of_a_mods_blocks_give_the_colours_of_its_world)
{
    write_client();
    write_mod();
    WRITE_MCA("world/region", {.blocks = modded});
    expect_contains(run_chunkmap(0, "colors", "world/colors.txt", "client.jar", "mods").log,
                    "1 of the game's own blocks keep");
    ck_assert_str_eq(read_file("world/colors.txt").data,
                     "gems:fluff 140 140 140 grass\ngems:pillar 0 0 255\ngems:ruby 183 10 10\n"
                     "gems:wall 183 10 10\ngems:wisp none\n");
    struct image map = overview_of(expect_status(get(serve("world")->guest, "/overview"), 200));
    expect_color(map, 2, -5, RGB(183, 10, 10));
    expect_color(map, 12, -5, RGB(74, 105, 48));
}

TEST(a_later_pack_wins_and_a_texture_of_the_missing_client_is_named)
{
    write_mod();
    WRITE_JAR("pack.zip", picture("ruby", GREEN, GREEN));
    run_chunkmap(0, "colors", OUTPUT, "mods/gems.jar", "pack.zip");
    expect_contains(read_file(OUTPUT).data, "gems:ruby 0 255 0\n");
    WRITE_JAR("thin.jar", states("ore"), model("ore", "block/cube_all", "'all':'block/fluff'"));
    const char *log = run_chunkmap(1, "colors", "thin.txt", "thin.jar").log;
    expect_contains(log, "gems:ore: no jar has assets/minecraft/textures/block/fluff.png");
    expect_contains(log, "client jar");
}

TEST(what_is_broken_in_a_folder_or_a_jar_is_named_and_skipped)
{
    write_mod();
    write_file("mods/cut.jar", bytes_of("PK\3\4"));
    ck_assert_int_eq(symlink(".", "mods/again"), 0);
    WRITE_JAR("mods/odd.jar", states("loop"), model("loop", "gems:block/loop", "'all':'#all'"),
              asset("gems", "blockstates/typo", "{\n'variants'}"), states("torn"),
              model("torn", "x", "'all':'gems:torn'"),
              {"assets/gems/textures/torn.png", bytes_of("\x89PNG")},
              asset("gems", "blockstates/a\nb", "{'variants':{'':{'model':'gems:block/ruby'}}}"));
    const char *log = run_chunkmap(0, "colors", OUTPUT, "mods").log;
    expect_contains(log, "cut.jar as a jar");
    expect_contains(log, "gems:loop: it has no model with a texture");
    expect_contains(log, "typo.json, line 2");
    expect_contains(log, "torn.png is cut short");
    expect_contains(log, "no block can have that name");
    expect_contains(read_file(OUTPUT).data, "gems:ruby 183 10 10\n");
}

TEST(a_luanti_games_nodes_take_their_first_tile_or_the_texture_of_their_name)
{
    write_file(
        "game/mods/pack/my_land/init.lua",
        bytes_of("-- core.register_node('my_land:old', {tiles = {'moss.png'}})\n"
                 "--[==[ ]]\ncore.register_node('my_land:older', {tiles = {'moss.png'}}) ]==]\n"
                 "minetest.register_node(\":other:slime\", {\n"
                 "  description = S('It\\'s (odd'), inventory_image = 'my_land_rock.png',\n"
                 "  tiles = {{name = '(moss.png^my_land_rock.png)'}, 'my_land_rock.png'}})\n"
                 "core.register_node('my_land:wisp', {drawtype = 'plantlike',\n"
                 "  tiles = {'moss.png'}})\n"
                 "core.register_node('my_land:dirt_with_grass', {tiles = {'grey.png'}})\n"
                 "core.register_node('my_land:' .. kind, {tiles = {'moss.png'}})\n"
                 "core.register_node('my_land:lost', {tiles = {'lost.png'}})\n"));
    write_file("game/textures/moss.png", texture(GREEN, FOG));
    write_file("game/mods/pack/my_land/textures/my_land_leaves.png", texture(RGB(22, 31, 16), FOG));
    write_file("game/textures/grey.png", texture(GREY, GREY));
    write_file("game/mods/pack/my_land/textures/my_land_rock.png", texture(RED, RED));
    write_file("game/mods/pack/my_land/textures/my_land_rock_top.png", texture(BLUE, BLUE));
    expect_contains(run_chunkmap(0, "colors", OUTPUT, "game").log,
                    "my_land:lost: no folder has lost.png");
    ck_assert_str_eq(read_file(OUTPUT).data,
                     "my_land:dirt_with_grass 140 140 140 grass\nmy_land:leaves 22 31 16\n"
                     "my_land:rock 0 0 255\n"
                     "my_land:wisp none\nother:slime 0 255 0\n");
}

TEST(mistakes_in_the_command_write_nothing)
{
    write_client();
    write_file("mine.txt", bytes_of("kept"));
    expect_contains(run_chunkmap(2, "colors", OUTPUT).log, "needs a JAR or FOLDER");
    expect_contains(run_chunkmap(1, "colors", OUTPUT, "none.jar").log, "cannot read none.jar");
    expect_contains(run_chunkmap(1, "colors", OUTPUT, "client.jar").log, "found no block");
    expect_contains(run_chunkmap(1, "colors", "mine.txt", "client.jar").log, "is there already");
    ck_assert_str_eq(read_file("mine.txt").data, "kept");
    ck_assert_int_ne(access(OUTPUT, F_OK), 0);
}
