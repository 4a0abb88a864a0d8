/* A SOURCE that is a game server stands for its worlds, its name, its claim size and its link. */
#pragma once

#include "server/config/options.h"
#include "server/config/settings.h"
#include "server/maps/servers/game_server.h"

/* Puts the server's first world in the place of the map's first source, if that is a server, and
 * fills in what the flags and the config leave open. Appends the folders of its other worlds. */
void map_take_server(struct map_settings *map, const struct options *options,
                     text_list *extra_worlds, struct diagnostics *diagnostics);
/* Puts a line for each map of a server before its other notes. */
void maps_note_server_worlds(struct settings *settings);
