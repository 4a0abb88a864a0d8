/* Luanti map blocks, made from the format's description. */
#pragma once

#include "tests/support/files.h"

/* The name of the node at a place, or NULL for air. */
typedef const char *node_rule(int x, int y, int z);

/* The position is in blocks. `metadata` is how many bytes its chests and signs take. */
struct bytes luanti_block(int version, int x, int y, int z, node_rule *nodes, size_t metadata);
