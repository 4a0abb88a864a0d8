/* A small world in the folder "world", as each of the games would save it. Its chunks lie apart in
 * a row of regions, so that none shades another, and their colour depends on the seed. */
#pragma once

#include "tests/support/api.h"

enum game {
    MINECRAFT,
    SEVEN_DAYS,
    LUANTI,
    GAMES
};

enum {
    WORLD_REGIONS = 4,
    REGION_CHUNKS = 3,
    OLD_CLOCK = 500000 /* seconds */
};

struct game_world {
    enum game game;
    int seed, clock;
    int chunks[WORLD_REGIONS]; /* A region without any has no file. */
};

/* The world has two chunks in each region. */
struct game_world old_world(enum game game);
int world_chunk_count(const struct game_world *world);
int world_chunk_x(int region, int chunk);
int world_chunk_y(enum game game);

void write_identity(const struct game_world *world);
/* Writes or removes one region. Luanti keeps all of them in one file. */
void write_world_region(const struct game_world *world, int region);
const char *world_region_path(enum game game, int region);
/* The identity comes first, as when the game saves. */
void write_game_world(const struct game_world *world);

/* Returns once the daemon has looked at the source as it is now. */
void let_daemon_look(struct daemon *daemon);
/* Counts the chunks of `world`. The query may name a season and a moment. */
int count_chunks(struct daemon *daemon, const char *map, const char *query);
void await_chunk_count(struct daemon *daemon, const char *map, int chunks);
/* Gives the map's seasons, or the permanent moments of one. */
json_t *seasons_of(struct daemon *daemon, const char *map);
json_t *permanent_moments(struct daemon *daemon, const char *map, const char *season);
