#include "core/players/listing.h"

#include "core/layer/player.h"
#include "core/players/discovery.h"
#include "core/players/ownership.h"

struct listing {
    struct marker_exceptions exceptions;
    const struct marker_query *query;
    struct db *db;
    struct live_markers *live; /* This is NULL if the query leaves them out. */
    struct explorers explorers;
};

/* A player is one marker: where they were last seen is left out for those who see them online. */
static bool is_superseded(struct marker_exceptions *exceptions, const struct marker_facts *facts)
{
    const struct listing *listing = CONTAINER(exceptions, struct listing, exceptions);
    const char *player = player_of_layer(facts->layer, PRIVATE_PREFIX);
    if (!player || !listing->live || !text_equal(facts->id, LAST_SEEN_MARKER))
        return false;
    struct name shared = player_shared_layer(player);
    return live_markers_has(listing->live, listing->explorers.season->id, shared.text,
                            LIVE_MARKER) &&
           listing->query->includes_layer(listing->query->context, shared.text);
}

static bool may_discover_in(struct marker_exceptions *exceptions, const char *layer)
{
    const struct explorers *explorers =
        &CONTAINER(exceptions, struct listing, exceptions)->explorers;
    return !is_players_layer(layer) && (!explorers->are_listed || explorers->layers.count);
}

static bool is_discovered(struct marker_exceptions *exceptions, const struct marker_facts *facts)
{
    struct listing *listing = CONTAINER(exceptions, struct listing, exceptions);
    return explorers_have_found(listing->db, &listing->explorers, facts);
}

/* Only a caller who reads every layer passes for "*", and they need nobody's memories. */
static void add_memories(struct listing *listing)
{
    const struct marker_query *query = listing->query;
    marker_list memories = {0};
    if (!query->skips_lasting && !query->includes_layer(query->context, "*"))
        explorers_recall(listing->db, &listing->explorers, &memories);
    list_each (memory, &memories)
        if (!query->includes_layer(query->context, (*memory)->facts.layer))
            *list_add(&listing->exceptions.extras) = marker_retain(*memory);
    marker_list_clear(&memories);
}

void markers_list_known(struct db *db, struct live_markers *live, const struct season *season,
                        const struct marker_query *query, struct marker_page *page)
{
    struct listing listing = {{is_superseded, may_discover_in, .shows = is_discovered},
                              query,
                              db,
                              query->skips_live || season->moment ? NULL : live,
                              {season,
                               query->includes_land ? query->includes_land : query->includes_layer,
                               query->context, .live = live}};
    add_memories(&listing);
    claims_list_owned(db, live, season, query, &listing.exceptions.extras);
    struct marker_query widened = *query;
    widened.exceptions = &listing.exceptions;
    markers_query(db, live, season, &widened, page);
    marker_list_clear(&listing.exceptions.extras);
    explorers_clear(&listing.explorers);
}
