/* A Minecraft server, of the Java Edition or of Bedrock. */
#pragma once

#include "server/maps/servers/game_server.h"

#define MINECRAFT_SERVER_FILE "server.properties"

bool minecraft_server_read(struct game_server *server, struct fault *err);
