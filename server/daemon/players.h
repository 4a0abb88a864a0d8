/* The way from a game link's thread to the store, for the games of the settings in force. */
#pragma once

#include "core/store/store.h"
#include "server/config/settings.h"

struct service_players *service_players_new(struct store *store);
void service_players_free(struct service_players *players);
/* Copies what it needs. */
void service_players_configure(struct service_players *players, const struct settings *settings);

/* Any thread but the loop may call these two, which return once the change is committed. */
bool players_report(struct service_players *players, const char *map,
                    const struct player_report *reports, size_t count, struct fault *err);
/* `map` is any of the game's. */
bool players_leave(struct service_players *players, const char *map, const char *id,
                   struct fault *err);
