/* A 7 Days to Die server. */
#pragma once

#include "server/maps/servers/game_server.h"

#define SEVEN_DAYS_SERVER_FILE "serverconfig.xml"

bool seven_days_server_read(struct game_server *server, struct fault *err);
