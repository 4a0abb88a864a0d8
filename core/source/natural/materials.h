/* A material is what the natural style makes of a block. Its kind comes from the words of the
 * block's name, and so does its colour if no file gives one. */
#pragma once

#include "core/source/colors.h"

enum material_kind {
    MATERIAL_CLEAR,
    MATERIAL_GROUND,
    MATERIAL_COVER, /* Trees and buildings show, with the relief of the ground beneath. */
    MATERIAL_SNOW,  /* A thin layer lets the cover that it lies on show through. */
    MATERIAL_PLANT, /* A small plant colours the ground, and casts no shadow. */
    MATERIAL_GLASS,
    MATERIAL_WATER,
    MATERIAL_LAVA, /* It shines, so no shadow falls on it. */
};

struct material {
    pixel color; /* Plants and glass have an alpha. */
    uint8_t kind, tint;
    bool is_unknown; /* No file gives its colour. */
    uint8_t form;    /* See forms.h. A guess has none. */
};

/* Threads may share a cache. A block whose name tells nothing gets the colour `fallback`, and
 * is looked through if that is 0. */
struct material_cache *material_cache_new(const struct colors *colors, pixel fallback);
struct material material_find(struct material_cache *cache, const char *name, size_t length);

/* Returns what the name alone suggests. The colour is 0 for a block that should be looked through,
 * and `is_unknown` is set if the name suggests nothing. */
struct material material_guess(const char *name, size_t length);
