#include "core/sync/plan.h"

struct sync_plan sync_plan_copy(const struct sync_plan *plan)
{
    struct sync_plan copy = *plan;
    copy.sources = source_list_copy(&plan->sources);
    copy.season_rules.keep_markers = text_list_copy(&plan->season_rules.keep_markers);
    return copy;
}

bool sync_plans_equal(const struct sync_plan *a, const struct sync_plan *b)
{
    return a->watches == b->watches && a->starts_seasons == b->starts_seasons &&
           name_is(&a->game, b->game.text) &&
           a->season_rules.keeps_history == b->season_rules.keeps_history &&
           text_lists_equal(&a->season_rules.keep_markers, &b->season_rules.keep_markers) &&
           source_lists_equal(&a->sources, &b->sources);
}

void sync_plan_clear(struct sync_plan *plan)
{
    source_list_clear(&plan->sources);
    text_list_clear(&plan->season_rules.keep_markers);
}

void sync_plans_clear(sync_plans *plans)
{
    list_each (plan, plans)
        sync_plan_clear(plan);
    free(plans->items);
    *plans = (sync_plans){0};
}

void sync_plans_add_peer(sync_plans *peers, const struct sync_plan *plan, const struct name *map,
                         const struct name *game)
{
    bool is_new =
        plan->sources.count && name_is(&plan->game, game->text) && !name_is(&plan->map, map->text);
    list_each (peer, peers)
        is_new &= !name_is(&peer->map, plan->map.text);
    if (is_new)
        *list_add(peers) = sync_plan_copy(plan);
}
