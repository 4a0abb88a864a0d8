#include "core/players/rules.h"

#include "core/players/announcement.h"
#include "core/players/discovery.h"
#include "core/players/exploration.h"
#include "core/players/memories.h"
#include "core/players/presence.h"
#include "core/players/sharing.h"
#include "core/players/sightings.h"

static void follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                          struct marker *new)
{
    marker_announce(txn, season, old, new);
    sightings_follow_marker(txn, season, old, new);
    memories_follow_marker(txn, season, old, new);
    presence_follow_marker(txn, season, old, new);
}

/* Each step follows the changes of those before it. */
static void finish(struct txn *txn)
{
    memories_follow_ground(txn);
    exploration_catch_up(txn);
    sharing_follow_ground(txn);
    discoveries_follow_ground(txn);
}

const struct write_rules player_rules = {.prepare = exploration_prepare,
                                         .marker_changed = follow_marker,
                                         .layer_deleted = exploration_restart,
                                         .finish = finish};
