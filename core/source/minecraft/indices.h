/* A section's palette indices are packed into big-endian longs. */
#pragma once

#include "core/source/minecraft/sections.h"

/* Returns how many bits an index into a palette of this size takes. */
unsigned indices_bits(size_t palette_size);
/* Returns false if the section has fewer or more longs than its palette calls for. Before 1.16, an
 * index may cross from one long into the next. */
bool indices_unpack(const struct section *section, bool crosses_longs,
                    uint16_t cells[SECTION_CELLS]);
