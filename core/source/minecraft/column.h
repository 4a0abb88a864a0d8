/* This module reads the top of one column of blocks straight from its region's file. */
#pragma once

#include "core/source/blocks/rules.h"

/* x and z are the game's. The rules' colours are not used, so glass and plants count as blocks. */
bool column_read(const char *regions_folder, const struct block_rules *rules, int32_t x, int32_t z,
                 struct top_block *column, struct fault *err);
