/* A link follows a running game. These functions read its settings, and find which of the game's
 * maps shows which dimension. */
#pragma once

#include "server/config/diagnostics.h"
#include "server/http/listener.h"

#define GAME_PASSWORD_VARIABLE "CHUNKMAP_GAME_PASSWORD"
#define OVERWORLD "minecraft:overworld"
/* Minecraft players put their code into this scoreboard objective. */
#define TRIGGER_OBJECTIVE "map"

enum link_protocol {
    LINK_NONE,
    LINK_TELNET,
    LINK_RCON,
    LINK_LUANTI /* Every Luanti world has this link unasked, whether or not it has the mod. */
};

struct link_settings {
    enum link_protocol protocol;
    struct address address;
    char *password_file; /* NULL leaves the password to the environment. */
    char *password;      /* NULL if there is none */
    char *world;         /* This is a Luanti world's folder. */
};

struct settings;

/* Sets the protocol and the address. The message never repeats the URL, which may hold a
 * password. */
bool link_url_parse(struct link_settings *link, const char *url, struct fault *err);
/* Gives the link's URL, or the Luanti world's folder. The caller frees it. */
char *link_place(const struct link_settings *link);
void link_settings_clear(struct link_settings *link);
/* Reads the passwords and fills in the defaults, once the maps and their sources are known. */
void links_plan(struct settings *settings, struct diagnostics *diagnostics);
