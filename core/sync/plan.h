/* A plan says which sources fill a map, and how. */
#pragma once

#include "core/source/source.h"
#include "core/store/seasons.h"

struct sync_plan {
    source_list sources;
    bool watches;        /* Without watching, sources are read once, and then only on request. */
    bool starts_seasons; /* Otherwise a source that holds another world pauses. */
    struct season_rules season_rules;
    struct name map, game; /* A game is named by the first of its maps. */
};

typedef LIST(struct sync_plan) sync_plans;

struct sync_plan sync_plan_copy(const struct sync_plan *plan);
bool sync_plans_equal(const struct sync_plan *a, const struct sync_plan *b);
void sync_plan_clear(struct sync_plan *plan);
void sync_plans_clear(sync_plans *plans);
/* Adds a copy of the plan if it is of another map of the game, and the list has none for that. */
void sync_plans_add_peer(sync_plans *peers, const struct sync_plan *plan, const struct name *map,
                         const struct name *game);
