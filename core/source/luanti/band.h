/* A band is a part of a Luanti world: a few neighbouring lines, right across it. */
#pragma once

#include "core/source/blocks/rules.h"
#include "core/source/luanti/fingerprints.h"
#include "core/source/luanti/mineclone.h"
#include "core/source/luanti/settings.h"

/* The bands of one survey share this. */
struct luanti_map {
    struct world_settings settings;
    enum dimension_id dimension;
    struct drawing drawing;
    struct place_rules places;
    struct block_rules rules;
    struct save_history history;
};

/* The part's role is its first line. */
bool band_read(const struct source *source, const struct part *part, struct sink *sink,
               struct fault *err);
