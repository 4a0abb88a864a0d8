#pragma once

#include "core/source/bedrock/saved_chunk.h"

/* x and z count from the chunk's corner, and y is the game's. Gives Java's name, or "". */
const char *saved_chunk_biome(const struct saved_chunk *chunk, int x, int y, int z);
