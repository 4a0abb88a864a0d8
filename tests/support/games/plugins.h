/* The files of claim plugins, made from their descriptions. */
#pragma once

#include "tests/support/files.h"

#define ANN_ID "00000000-0000-4000-8000-00000000000a"
#define BOB_ID "00000000-0000-4000-8000-00000000000b"
#define TEAM_ID "00000000-0000-4000-8000-000000000201"

/* These paths start at the server's folder. */
#define REGIONS_FILE "plugins/WorldGuard/worlds/world/regions.yml"
#define CLAIM_FILES "plugins/GriefPreventionData/ClaimData/"
#define TOWN_FILE "plugins/Towny/data/towns/Oldtown.txt"
#define CELL_FILES "plugins/Towny/data/townblocks/world/"
#define TEAM_FILE "world/ftbteams/party/" TEAM_ID ".snbt"
#define DYNMAP_FILE "plugins/dynmap/markers.yml"

struct plugin_file {
    const char *path;
    struct bytes content;
};

enum {
    PLUGIN_FILES = 15
};

/* Gives a file or two of every Minecraft format, with something in the Overworld. */
const struct plugin_file *plugin_files(void);
/* Gives GriefPrevention's file for ten blocks square at x, 0. */
struct bytes grief_claim(const char *world, int x, const char *owner);
/* Gives the areas.dat of a Luanti world. */
struct bytes areas_file(bool is_lua);
