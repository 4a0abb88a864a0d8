/* players.xml gives each player's name and allies, and the markers of their layer. */
#pragma once

#include "core/source/source.h"

extern const struct source_option claim_size_option;

/* The part's role is the size of a land claim. */
bool players_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err);
