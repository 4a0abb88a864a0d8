/* Each player's file gives their name, and markers in their own layer for what lies in this
 * dimension: where they were last seen, their bed and their last death. */
#pragma once

#include "core/source/minecraft/markers/marking.h"

void player_files_survey(struct marking *marking, struct survey *survey);
