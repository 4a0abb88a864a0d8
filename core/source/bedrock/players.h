/* The database has each player's last saved place, and a server's allowlist has their names. */
#pragma once

#include "core/source/bedrock/band.h"

void bedrock_players_survey(struct bedrock_world *world, struct survey *survey);
