/* The NBT that gives markers: a player's file, level.dat, a border, and a chunk's signs. */
#include "core/source/minecraft/markers/signs.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/games/nbt.h"

#define PLAYER_FILE "world/playerdata/00000000-0000-4000-8000-000000000001.dat"

void fuzz_begin(void)
{
    static const char *const sources[] = {
        "{'Dimension':0,'Pos':[1.5,2.0,-3.0],'Rotation:F':[90.0,0.0],'SpawnX':1,'SpawnY':2,"
        "'SpawnZ':3,'bukkit':{'lastKnownName':'Ann'}}",
        "{'respawn':{'pos:I':[1,2,3],'dimension':'minecraft:overworld'},"
        "'LastDeathLocation':{'pos:I':[4,5,6]}}",
        "{'Data':{'spawn':{'pos:I':[1,2,3]}},'data':{'center_x':0.0,'center_z':0.0,'size':9.0}}",
        "{'e':[{'id':'Sign','x':1,'y':2,'z':3,'Text1':'[map]','Text2':'{\\'extra\\':[\\'§4a\\']}'},"
        "{'id':'sign','x':1,'y':2,'z':4,'front_text':{'messages':[{'':'[map]'},{'text':'b'}]}},"
        "{'id':'banner','x':1,'y':2,'z':5,'CustomName':'c'}]}"};
    for (size_t i = 0; i < COUNT(sources); i++)
        seed(nbt_of(sources[i]));
    write_dat(PLAYER_FILE, sources[0]);
    seed(read_file(PLAYER_FILE));
    write_file("world/region/r.0.0.mca", NO_BYTES);
    write_file("world/data/world_border.dat", NO_BYTES);
}

static void read_signs(void)
{
    struct buffer plain = {0};
    struct nbt_value root;
    struct fault ignored;
    struct sink sink = {0};
    struct marking marking = {{true, name_of("world"), .highest = HEIGHT_LIMIT},
                              .shows_banners = true};
    if (nbt_file_read(PLAYER_FILE, &plain, &root, &ignored))
        signs_add(&marking, nbt_member(root, "e").at, &(struct part){.path = "region"}, &sink);
    sink_clear(&sink);
    buffer_clear(&plain);
}

void fuzz(struct bytes input)
{
    put_file(PLAYER_FILE, input);
    put_file("world/level.dat", input);
    put_file("world/data/world_border.dat", input);
    read_source("world");
    read_signs();
}
