/* A console sends commands to Minecraft by RCON, one at a time. */
#pragma once

#include "server/games/connection.h"

#define GET_DATA "run data get entity @s "

struct rcon_console {
    struct connection *connection;
    int32_t last_id;
};

bool rcon_log_in(struct rcon_console *console, const char *password, struct fault *err);
/* Gives the reply, which the caller frees, or NULL. */
char *rcon_ask(struct rcon_console *console, const char *command, struct fault *err);
