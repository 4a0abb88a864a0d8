/* All worlds of blocks share these options. */
#pragma once

#include "core/source/source.h"

extern const struct source_option colors_option, flat_option, heights_option, shading_option,
    style_option;

#define STYLE_NATURAL "natural"
#define STYLE_CLASSIC "classic"

struct drawing {
    const char *colors; /* a file's path, borrowed from the source, or NULL */
    bool is_natural, is_shaded, is_flat, has_heights;
    int lowest, highest; /* both included, in the game's own heights */
};

struct drawing drawing_of(const struct source *source);
/* Tells the survey the style, and the rule for coarse levels that goes with it. */
void survey_note_style(struct survey *survey, const struct drawing *drawing);
/* Mixes the drawing into a stamp, with a number that stands for the kind's own options. */
int64_t stamp_mix_drawing(int64_t stamp, const struct drawing *drawing, int own_options);
