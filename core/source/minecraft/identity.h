/* A Minecraft world is known by its seed and the ticks that it has run. */
#pragma once

#include "core/source/source.h"

bool minecraft_identify(const struct source *source, struct identity *identity, struct fault *err);
int64_t minecraft_saved_at(const struct part *part);
