/* players.xml: each player's name, and markers in their own layer. */
#pragma once

#include "core/source/source.h"

bool players_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err);
