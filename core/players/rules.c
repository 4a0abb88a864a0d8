#include "core/players/rules.h"

#include "core/players/announcement.h"
#include "core/players/discovery.h"
#include "core/players/exploration.h"

static void finish(struct txn *txn)
{
    exploration_catch_up(txn);
    discoveries_follow_ground(txn);
}

const struct write_rules player_rules = {.prepare = exploration_prepare,
                                         .marker_changed = marker_announce,
                                         .layer_deleted = exploration_forget,
                                         .finish = finish};
