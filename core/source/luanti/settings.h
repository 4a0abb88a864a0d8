/* A world's world.mt names its game, and says where its blocks and players are kept. */
#pragma once

#include "core/source/luanti/postgres.h"

struct world_settings {
    char *folder;
    char *path;     /* of world.mt, or NULL for a map without one */
    char *map_path; /* of the SQLite file */
    bool is_mineclone;
    char *back_end, *player_back_end, *base_back_end; /* Each is NULL if it is not named. */
    struct postgres *blocks, *players;                /* Each is NULL unless they are kept there. */
};

/* The path is the world's folder, its world.mt or a map, perhaps with a dimension. The first
 * function only finds the files. */
struct world_settings world_settings_find(const char *path);
bool world_settings_read(struct world_settings *settings, struct fault *err);
void world_settings_clear(struct world_settings *settings);
