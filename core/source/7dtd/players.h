/* players.xml gives each player's layer its title and markers. */
#pragma once

#include "core/source/source.h"

bool players_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err);
