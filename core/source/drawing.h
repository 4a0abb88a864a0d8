/* All worlds of blocks share these options. */
#pragma once

#include "core/source/source.h"

extern const struct source_option colours_option, heights_option, shading_option;

struct drawing {
    const char *colours; /* a file's path, borrowed from the source, or NULL */
    bool is_flat, has_heights;
    int lowest, highest; /* both included, in the game's own heights */
};

struct drawing drawing_of(const struct source *source);
/* Mixes the drawing into a stamp, with a number that stands for the kind's own options. */
int64_t stamp_mix_drawing(int64_t stamp, const struct drawing *drawing, int own_options);
