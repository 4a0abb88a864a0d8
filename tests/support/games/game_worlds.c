#include "tests/support/games/game_worlds.h"

#include "tests/support/games/luanti.h"
#include "tests/support/games/nbt.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

static int drawn_seed;

static const char *ground(int x, int y, int z)
{
    static const char *const blocks[] = {"sand", "stone", "snow_block", "dirt", "netherrack"};
    (void)x, (void)z;
    return y == 0 ? blocks[drawn_seed % COUNT(blocks)] : NULL;
}

struct game_world old_world(enum game game)
{
    return (struct game_world){game, 1, OLD_CLOCK, {2, 2, 2, 2}};
}

int world_chunk_count(const struct game_world *world)
{
    int count = 0;
    for (int region = 0; region < WORLD_REGIONS; region++)
        count += world->chunks[region];
    return count;
}

int world_chunk_x(int region, int chunk)
{
    return 32 * region + 4 + 4 * chunk;
}

int world_chunk_y(enum game game)
{
    return game == MINECRAFT ? -1 : 0;
}

static void replace_file(const char *path, struct bytes content)
{
    write_file("world/next.tmp", content);
    ck_assert_int_eq(rename("world/next.tmp", path), 0);
}

void write_identity(const struct game_world *world)
{
    if (world->game == MINECRAFT)
        write_dat("world/level.dat", text("{'Data':{'Time:L':%d,'WorldGenSettings':{'seed:L':%d}}}",
                                          20 * world->clock, world->seed));
    else if (world->game == SEVEN_DAYS)
        replace_file("world/main.ttw", bytes_of(text("ttw...\x20%032X", world->seed)));
    else {
        replace_file("world/world.mt", bytes_of("backend = sqlite3\n"));
        replace_file("world/colors.txt", bytes_of("sand 1 2 3\nstone 40 2 3\nsnow_block 80 2 3\n"
                                                  "dirt 120 2 3\nnetherrack 160 2 3\n"));
        replace_file("world/map_meta.txt",
                     bytes_of(text("seed = %d\nmg_biome_np_heat = {\n\tseed = 5349\n}\n"
                                   "[end_of_params]\n",
                                   world->seed)));
        replace_file("world/env_meta.txt",
                     bytes_of(text("game_time = %d\nEnvArgsEnd\n", world->clock)));
    }
}

static void write_luanti_map(const struct game_world *world)
{
    sqlite3 *map = sql_open("new.sqlite");
    sqlite3_stmt *insert;
    sql_run(map, "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB); BEGIN");
    sqlite3_prepare_v2(map, "INSERT INTO blocks VALUES (?, ?)", -1, &insert, NULL);
    struct bytes block = luanti_block(29, 0, 0, 0, ground, 1);
    for (int region = 0; region < WORLD_REGIONS; region++)
        for (int i = 0; i < world->chunks[region]; i++) {
            sqlite3_bind_int(insert, 1, world_chunk_x(region, i));
            sqlite3_bind_blob(insert, 2, block.data, (int)block.size, SQLITE_STATIC);
            ck_assert_int_eq(sqlite3_step(insert), SQLITE_DONE);
            sqlite3_reset(insert);
        }
    sqlite3_finalize(insert);
    sql_run(map, "COMMIT");
    sqlite3_close(map);
    ck_assert_int_eq(rename("new.sqlite", "world/map.sqlite"), 0);
}

const char *world_region_path(enum game game, int region)
{
    return game == MINECRAFT    ? text("world/region/r.%d.0.mca", region)
           : game == SEVEN_DAYS ? text("world/Player/7/r.%d.0.7rm", region)
                                : "world/map.sqlite";
}

void write_world_region(const struct game_world *world, int region)
{
    struct mc_chunk blocks[REGION_CHUNKS];
    struct chunk colors[REGION_CHUNKS];
    size_t count = world->chunks[region];
    drawn_seed = world->seed;
    struct bytes nbt = mc_chunk_nbt((struct mc_chunk){.blocks = ground});
    for (size_t i = 0; i < count; i++) {
        int x = world_chunk_x(region, (int)i);
        blocks[i] = (struct mc_chunk){x, .nbt = nbt};
        colors[i] = plain(x, 0, (pixel[]){RED, GREEN, BLUE}[world->seed % 3]);
    }
    if (world->game == LUANTI)
        write_luanti_map(world);
    else if (!count)
        unlink(world_region_path(world->game, region));
    else if (world->game == MINECRAFT)
        write_mca("world/region", blocks, count);
    else
        write_regions("world/Player/7", (struct chunks){colors, count});
}

void write_game_world(const struct game_world *world)
{
    write_identity(world);
    for (int region = 0; region < (world->game == LUANTI ? 1 : WORLD_REGIONS); region++)
        write_world_region(world, region);
}

void let_daemon_look(struct daemon *daemon)
{
    expect_status(post(daemon->admin, "/maps/main/invalidate", NO_BYTES), 200);
}

int count_chunks(struct daemon *daemon, const char *map, const char *query)
{
    json_t *info = json_of(
               expect_status(get(daemon->admin, text("/maps/%s/info?%s", map, query)), 200)),
           *layer;
    size_t index;
    json_array_foreach (json_object_get(info, "layers"), index, layer)
        if (json_matches(layer, "{'name':'world'}"))
            return (int)json_integer_value(json_object_get(layer, "chunks"));
    return 0;
}

void await_chunk_count(struct daemon *daemon, const char *map, int chunks)
{
    while (count_chunks(daemon, map, "") != chunks)
        usleep(10 * POLL_MICROSECONDS);
}

json_t *seasons_of(struct daemon *daemon, const char *map)
{
    return json_object_get(json_of(get(daemon->admin, text("/maps/%s/content-keys", map))),
                           "content_keys");
}

json_t *permanent_moments(struct daemon *daemon, const char *map, const char *season)
{
    json_t *all = json_of(get(daemon->admin, text("/maps/%s/moments?season=%s", map, season))),
           *moments = json_object_get(all, "moments");
    for (size_t i = json_array_size(moments); i--;)
        if (json_matches(json_array_get(moments, i), "{'permanent':false}"))
            json_array_remove(moments, i);
    return moments;
}
