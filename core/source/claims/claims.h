/* Claims, towns and warps come from the files that a server's plugins and mods keep. They are parts
 * of a world's source that hold only markers. */
#pragma once

#include "core/source/minecraft/folders.h"

/* These add the parts to a survey of that world. */
void claims_survey_minecraft(const struct source *source, const struct dimension_home *home,
                             struct survey *survey);
/* Some of Luanti's games keep a dimension within a range of heights. */
void claims_survey_luanti(const struct source *source, const char *world, int lowest, int highest,
                          struct survey *survey);
