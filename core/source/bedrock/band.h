/* A band is a part of a Bedrock world: a few neighbouring lines, right across it. */
#pragma once

#include "core/source/bedrock/tracker.h"
#include "core/source/blocks/places.h"
#include "core/source/blocks/rules.h"

/* The parts of one survey share this. */
struct bedrock_world {
    char *folder; /* It holds level.dat. */
    struct world_view view;
    struct block_rules rules;
    struct place_rules places;
    bool shows_unfinished;
    int64_t settings;     /* a stamp of all those */
    json_t *names_by_key; /* of players, as player_<id> */
    atomic_bool has_added_dimension;
};

struct area bedrock_band_area(int32_t band);
/* The part's role is the band's place in the view. */
bool bedrock_band_read(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err);
