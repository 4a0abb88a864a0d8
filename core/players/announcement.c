#include "core/players/announcement.h"

#include "core/layer/player.h"
#include "core/players/ownership.h"
#include "core/store/markers/markers.h"

static void record(struct txn *txn, enum change_kind kind, const struct season *season,
                   struct marker *marker, struct audience audience)
{
    txn_record(txn, (struct change){kind, *season, name_of(marker->facts.layer),
                                    .marker = marker_retain(marker), .audience = audience});
}

/* A player is one marker, so where they were last seen goes and returns as they come and leave. */
static void swap_last_seen(struct txn *txn, enum change_kind kind, const struct season *season,
                           const struct marker *live)
{
    const char *player = player_of_layer(live->facts.layer, SHARED_PREFIX);
    struct marker *last_seen =
        player && live->ttl && text_equal(live->facts.id, LIVE_MARKER)
            ? marker_find_for_writing(txn, season, player_private_layer(player).text,
                                      LAST_SEEN_MARKER)
            : NULL;
    if (last_seen)
        record(txn, kind, season, last_seen,
               (struct audience){name_of(live->facts.layer), .reads_it = true});
    marker_release(last_seen);
}

/* The game also saves a player's position while they play. */
static struct audience audience_of(struct txn *txn, const struct season *season,
                                   const struct marker *marker)
{
    const char *player = player_of_layer(marker->facts.layer, PRIVATE_PREFIX);
    if (!player || !text_equal(marker->facts.id, LAST_SEEN_MARKER))
        return (struct audience){0};
    struct name shared = player_shared_layer(player);
    struct marker *live =
        live_markers_find_staged(txn->live_markers, season->id, shared.text, LIVE_MARKER);
    bool is_live = live;
    marker_release(live);
    return is_live ? (struct audience){shared, .reads_it = false} : (struct audience){0};
}

void marker_announce(struct txn *txn, const struct season *season, struct marker *old,
                     struct marker *new)
{
    if (!old)
        swap_last_seen(txn, CHANGE_MARKER_REMOVED, season, new);
    if (new && !new->is_hidden)
        record(txn, CHANGE_MARKER, season, new, audience_of(txn, season, new));
    else if (old && !old->is_hidden)
        record(txn, CHANGE_MARKER_REMOVED, season, old, (struct audience){0});
    if (!new)
        swap_last_seen(txn, CHANGE_MARKER, season, old);
    claim_announce_to_owners(txn, season, old, new);
}

/* Those who read the marker's own layer have been told already. */
void announce_discovery(struct txn *txn, enum change_kind kind, const struct season *season,
                        struct name explorer, struct marker *marker)
{
    txn_record(txn, (struct change){kind, *season, explorer, .marker = marker_retain(marker),
                                    .audience = {name_of(marker->facts.layer), .reads_it = false}});
}
