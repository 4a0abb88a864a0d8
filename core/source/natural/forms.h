/* A form is the kind of thing that a block is in three dimensions. It comes from the words of the
 * block's name. */
#pragma once

#include "core/source/natural/materials.h"

enum form {
    FORM_NONE, /* Air, and what is too small to draw. */
    FORM_CUBE,
    FORM_TURF,
    FORM_LEAVES,
    FORM_GLASS,
    FORM_ICE,
    FORM_WATER,
    FORM_LIGHT,
    FORM_SLAB,
    FORM_STAIRS,
    FORM_CARPET,
    FORM_RAIL,
    FORM_PAD,
    FORM_TRAPDOOR,
    FORM_DOOR,
    FORM_LADDER,
    FORM_FENCE,
    FORM_WALL,
    FORM_PANE,
    FORM_PLANT,
    FORM_TORCH,
    FORM_LANTERN,
    FORM_ROD
};

/* `guess` is what the name alone suggests, and `material` what the colours make of that. */
enum form form_of(const char *name, size_t length, struct material guess, struct material material);
