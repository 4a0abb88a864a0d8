#include "core/players/discovery.h"

#include "core/players/announcement.h"
#include "core/players/game_files.h"
#include "core/players/memories.h"
#include "core/players/presence.h"
#include "core/players/sightings.h"
#include "core/store/markers/markers.h"
#include "core/store/masks/masks.h"

static void add_if_included(struct db *db, struct explorers *explorers, const char *name)
{
    if (explorers->includes_layer(explorers->context, name))
        *list_add(&explorers->layers) = layer_find(db, explorers->season, name);
}

bool explorers_exist(struct db *db, struct explorers *explorers)
{
    if (explorers->are_listed)
        return explorers->layers.count;
    explorers->are_listed = true;
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT name FROM layers WHERE world = ?1 AND " IS_PRIVATE_LAYER
                                  " UNION ALL SELECT name FROM layers WHERE world = ?1"
                                  " AND " IS_SHARED_LAYER " AND (chunks OR ?2)",
                                  DB_INT(explorers->season->id), DB_INT(explorers->season->moment));
    while (db_row(db, rows))
        if (is_players_layer(db_text(rows, 0)))
            add_if_included(db, explorers, db_text(rows, 0));
    text_list explored = {0};
    files_list_explored_layers(db, explorers->season, &explored);
    list_each (name, &explored)
        add_if_included(db, explorers, *name);
    text_list_clear(&explored);
    return explorers->layers.count;
}

static bool has_in_sight(const struct explorers *explorers, const struct layer *explorer,
                         const struct marker_facts *facts)
{
    const char *player = player_of_layer(explorer->name.text, PRIVATE_PREFIX);
    struct sight sight = player && explorers->live
                             ? presence_sight(explorers->live, explorers->season, player)
                             : (struct sight){0};
    return sight_reaches(&sight, explorers->season, facts->x, facts->y);
}

/* Of the places on the land that all players have explored together, only landmarks are told. */
static bool holds_ground(struct db *db, struct explorers *explorers, const struct layer *explorer,
                         const struct marker_facts *facts)
{
    if (!name_is(&explorers->marker_layer, facts->layer)) {
        explorers->marker_layer = name_of(facts->layer);
        explorers->ground = ground_of_markers(db, explorers->season, facts->layer);
        explorers->has_landmarks = files_hold_landmarks(db, explorers->season, facts->layer);
    }
    return (is_players_layer(explorer->name.text)
                ? layer_is_copy_of(explorer->name.text, explorers->ground.text)
                : explorers->has_landmarks) &&
           layer_holds_point(db, explorers->season, explorer, facts->x, facts->y);
}

static bool has_found(struct db *db, struct explorers *explorers, const struct layer *explorer,
                      const struct marker_facts *facts)
{
    if (facts->is_live)
        return has_in_sight(explorers, explorer, facts);
    return holds_ground(db, explorers, explorer, facts) &&
           !(is_players_layer(explorer->name.text) &&
             memory_exists(db, explorers->season, layer_as_private(explorer->name.text).text,
                           facts));
}

bool explorers_have_found(struct db *db, struct explorers *explorers,
                          const struct marker_facts *facts)
{
    if (!facts->is_discoverable || !explorers_exist(db, explorers))
        return false;
    list_each (explorer, &explorers->layers)
        if (has_found(db, explorers, explorer, facts))
            return true;
    return false;
}

static int compare_markers(const void *a, const void *b)
{
    const struct marker *first = *(struct marker *const *)a, *second = *(struct marker *const *)b;
    int order = strcmp(first->facts.layer, second->facts.layer);
    return order ? order : strcmp(first->facts.id, second->facts.id);
}

static struct marker *find_current(struct db *db, struct explorers *explorers, const char *layer,
                                   const char *id)
{
    struct marker *marker = marker_find(db, explorers->live, explorers->season, layer, id);
    if (marker && explorers_have_found(db, explorers, &marker->facts))
        return marker;
    marker_release(marker);
    return NULL;
}

static marker_list list_memories(struct db *db, struct explorers *explorers)
{
    marker_list held = {0};
    list_each (explorer, &explorers->layers) {
        marker_list own = {0};
        if (explorer->chunks && is_players_layer(explorer->name.text))
            memories_list(db, explorers->season, layer_as_private(explorer->name.text).text, &own);
        list_each (marker, &own)
            if (layer_holds_point(db, explorers->season, explorer, (*marker)->facts.x,
                                  (*marker)->facts.y))
                *list_add(&held) = marker_retain(*marker);
        marker_list_clear(&own);
    }
    list_sort(&held, compare_markers);
    return held;
}

void explorers_recall(struct db *db, struct explorers *explorers, marker_list *markers)
{
    if (!memories_exist(db, explorers->season) || !explorers_exist(db, explorers))
        return;
    marker_list memories = list_memories(db, explorers);
    list_each (memory, &memories) {
        if (memory > memories.items && compare_markers(memory, memory - 1) == 0)
            continue;
        struct marker *current =
            find_current(db, explorers, (*memory)->facts.layer, (*memory)->facts.id);
        if (!current)
            *list_add(markers) = marker_retain(*memory);
        marker_release(current);
    }
    marker_list_clear(&memories);
}

struct marker *explorers_find(struct db *db, struct explorers *explorers, const char *layer,
                              const char *id)
{
    struct marker *found = find_current(db, explorers, layer, id);
    marker_list memories = {0};
    if (!found)
        explorers_recall(db, explorers, &memories);
    list_each (memory, &memories)
        if (text_equal((*memory)->facts.layer, layer) && text_equal((*memory)->facts.id, id) &&
            !masks_hide_marker(db, explorers->season, *memory))
            found = marker_retain(*memory);
    marker_list_clear(&memories);
    return found;
}

void explorers_clear(struct explorers *explorers)
{
    free(explorers->layers.items);
}

/* A change does not tell which chunks of its area are new, so a marker may be announced again. */
static void announce_in_area(struct txn *txn, const struct change *change)
{
    struct db *db = txn->db;
    const struct season *season = &change->season;
    struct extent area = area_to_extent(change->area, season->scale);
    sqlite3_stmt *rows = db_query(
        db,
        "SELECT layer, id, x, y FROM marker_boxes b CROSS JOIN markers USING (number)"
        " WHERE b.east >= ?1 AND b.north >= ?2 AND b.west <= ?3 AND b.south <= ?4 AND world = ?5"
        " AND is_discoverable AND x BETWEEN ?1 AND ?3 AND y BETWEEN ?2 AND ?4",
        DB_REAL(area.west), DB_REAL(area.south), DB_REAL(area.east), DB_REAL(area.north),
        DB_INT(season->id));
    struct explorers explorers = {.season = season};
    for (struct layer layer = {0}; db_row(db, rows);) {
        layer = layer.id ? layer : layer_find(db, season, change->layer.text);
        struct marker_facts facts = {db_text(rows, 0), db_text(rows, 1),
                                     .x = sqlite3_column_double(rows, 2),
                                     .y = sqlite3_column_double(rows, 3)};
        struct marker *marker = has_found(db, &explorers, &layer, &facts)
                                    ? marker_find_for_writing(txn, season, facts.layer, facts.id)
                                    : NULL;
        if (marker)
            announce_discovery(txn, CHANGE_MARKER, season, change->layer, marker);
        marker_release(marker);
    }
}

void discoveries_follow_ground(struct txn *txn)
{
    text_list explored = {0};
    /* Announcing adds changes, which moves the list. */
    int64_t season = 0;
    for (size_t i = 0, count = txn->changes.count; i < count; i++) {
        struct change change = txn->changes.items[i];
        if (change.kind != CHANGE_PIXELS || !change.moves_fog || change.season.moment)
            continue;
        if (change.season.id != season) {
            season = change.season.id;
            text_list_clear(&explored);
            files_list_explored_layers(txn->db, &change.season, &explored);
        }
        if (is_players_layer(change.layer.text) || text_list_has(&explored, change.layer.text))
            announce_in_area(txn, &change);
    }
    text_list_clear(&explored);
}
