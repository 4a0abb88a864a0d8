#pragma once

#include "core/source/source.h"

extern const struct source_kind bedrock_world;

/* The page tells visitors this. */
#define BEDROCK_NOTICE                                                                             \
    "Minecraft Bedrock does not save land that nobody has changed, so this map has holes. They "   \
    "fill in as people play there."
