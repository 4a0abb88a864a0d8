/* Each player's file gives their name, and markers in their own layer for what lies in this
 * dimension: where they were last seen, their bed and their last death. */
#pragma once

#include "core/source/minecraft/markers/marking.h"

/* The game keeps 1,000 names, in a tenth of this. Parsed, JSON may take 70 times its size. */
#define USER_CACHE_BYTES_MAX MIB

void player_files_survey(struct marking *marking, struct survey *survey);
