/* Datapacks and mods describe their biomes in JSON files, which this module turns into lines of a
 * colours file. */
#pragma once

#include "core/source/colors.h"
#include "core/source/minecraft/nbt_value.h"

/* Appends the lines of a folder, a zip or a jar. What cannot be read is added to `skipped`. */
void pack_read_biomes(const char *path, struct buffer *lines, text_list *skipped);
/* Adds the biomes of the mods beside a world, and then those of its enabled datapacks. `level` is
 * the root of its level.dat. */
void colors_add_packs(struct colors *colors, const char *world, struct nbt_value level,
                      struct survey *survey);
