#include "core/players/game_files.h"

#include "core/players/alliances.h"
#include "core/players/anonymity.h"
#include "core/players/ownership.h"
#include "core/players/players.h"
#include "core/source/kinds.h"
#include "core/store/markers/markers.h"
#include "core/store/sources/records.h"

static void list_main_layers(struct db *db, const struct season *season,
                             const struct source_kind *kind, text_list *layers)
{
    sqlite3_stmt *rows = db_query(db, "SELECT layer FROM sources WHERE world = ? AND kind = ?",
                                  DB_INT(season->id), DB_TEXT(kind->id));
    while (db_row(db, rows))
        *list_add(layers) = db_utf8(rows, 0);
}

void files_list_explored_layers(struct db *db, const struct season *season, text_list *layers)
{
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        if ((*kind)->knows_sight)
            list_main_layers(db, season, *kind, layers);
}

bool files_record_sight(struct db *db, const struct season *season)
{
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        if ((*kind)->knows_sight && sources_include_kind(db, season->id, (*kind)->id))
            return true;
    return false;
}

bool files_hold_landmarks(struct db *db, const struct season *season, const char *layer)
{
    text_list layers = {0};
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        if ((*kind)->has_no_fog && (*kind)->is_private)
            list_main_layers(db, season, *kind, &layers);
    bool holds = text_list_has(&layers, layer);
    text_list_clear(&layers);
    return holds;
}

/* A forgotten player whom the files now have in another place has played again. */
static bool stays_forgotten(struct db *db, const char *game, const char *id,
                            const marker_list *markers)
{
    if (!player_is_forgotten(db, game, id, NULL))
        return false;
    struct name layer = player_private_layer(id);
    list_each (marker, markers)
        if (name_is(&layer, (*marker)->facts.layer) &&
            text_equal((*marker)->facts.id, LAST_SEEN_MARKER))
            return player_is_forgotten(db, game, id, *marker);
    return true;
}

void files_save_players(struct txn *txn, const struct season *season, int64_t part,
                        const known_players *players, const marker_list *markers)
{
    struct name game = game_of_map(txn->db, season->map.text), id;
    struct season of_game = *season;
    if (!name_is(&game, season->map.text) && !season_followed(txn->db, game.text, &of_game))
        season_current(txn->db, game.text, &of_game);
    bool has_forgotten = players->count && players_have_forgotten(txn->db, game.text);
    text_list ids = {0};
    list_each (player, players) {
        struct fault ignored; /* The source names its layers, so its ids are sound. */
        if (!player_id_parse(&id, player->id, &ignored) ||
            (has_forgotten && stays_forgotten(txn->db, game.text, id.text, markers)))
            continue;
        player_save(txn, game.text, id.text, player->name);
        allies_name(txn, of_game.id, id.text,
                    (struct ally_list){OWNED_BY_FILE, &player->allies, part});
        *list_add(&ids) = player->id;
    }
    text_list_sort(&ids);
    allies_drop_file(txn, part, &ids);
    free(ids.items);
}

bool files_skip_layer(struct db *db, const struct season *season, const char *layer)
{
    const char *owner = layer_owner(layer);
    return owner && player_is_forgotten(db, game_of_map(db, season->map.text).text, owner, NULL);
}

static void rename_waypoint(struct txn *txn, const struct season *season, struct marker *waypoint)
{
    struct marker *taken = NULL;
    json_t *patch = json_object();
    for (int number = 1; number == 1 || taken; number++) {
        marker_release(taken);
        json_object_set_new(patch, "id", json_sprintf("waypoint-%d", number));
        taken = marker_find_for_writing(txn, season, waypoint->facts.layer,
                                        json_string_value(json_object_get(patch, "id")));
    }
    struct marker *renamed = marker_new_patched(waypoint, patch, &txn->db->fault);
    marker_remove_found(txn, season, waypoint);
    if (renamed)
        marker_put(txn, season, renamed);
    marker_release(renamed);
    json_decref(patch);
}

static void free_id(struct txn *txn, const struct season *season, const struct marker_facts *facts)
{
    if (!layer_is_private(facts->layer) ||
        !db_run(txn->db,
                "SELECT part IS NULL FROM markers WHERE world = ? AND layer = ? AND id = ?",
                DB_INT(season->id), DB_TEXT(facts->layer), DB_TEXT(facts->id)))
        return;
    struct marker *waypoint = marker_find_for_writing(txn, season, facts->layer, facts->id);
    if (waypoint)
        rename_waypoint(txn, season, waypoint);
    marker_release(waypoint);
}

static bool has_same_id(const marker_list *markers, const struct marker_facts *facts)
{
    list_each (marker, markers)
        if (text_equal((*marker)->facts.id, facts->id) &&
            text_equal((*marker)->facts.layer, facts->layer))
            return true;
    return false;
}

/* A marker that is stored under an anonymous id looks gone to a comparison with the file. */
static void update_part(struct txn *txn, const struct season *season, int64_t part,
                        const marker_list *changed, const marker_list *gone,
                        const marker_list *anonymous)
{
    marker_list removed = {0};
    list_each (marker, gone)
        if (!has_same_id(anonymous, &(*marker)->facts))
            *list_add(&removed) = *marker;
    markers_update_part(txn, season, part, changed, &removed);
    free(removed.items);
}

void files_save_markers(struct txn *txn, const struct season *season, int64_t part,
                        const marker_list *markers, const marker_list *gone)
{
    struct db *db = txn->db;
    struct name game = game_of_map(db, season->map.text);
    bool has_forgotten = markers->count && players_have_forgotten(db, game.text);
    marker_list admitted = {0}, anonymous = {0};
    list_each (marker, markers) {
        if (has_forgotten && files_skip_layer(db, season, (*marker)->facts.layer))
            continue;
        struct marker *copy = has_forgotten ? marker_anonymize(db, game.text, *marker) : NULL;
        if (copy)
            *list_add(&anonymous) = copy;
        free_id(txn, season, &(*marker)->facts);
        *list_add(&admitted) = copy ? copy : *marker;
    }
    if (gone)
        update_part(txn, season, part, &admitted, gone, &anonymous);
    else
        markers_replace_part(txn, season, part, &admitted);
    list_each (marker, markers)
        claim_hide_past(txn, season, *marker);
    free(admitted.items);
    marker_list_clear(&anonymous);
}

bool files_bring_back_player(struct db *db, const struct season *season, const marker_list *markers)
{
    struct name game = game_of_map(db, season->map.text);
    list_each (marker, markers) {
        const struct marker_facts *facts = &(*marker)->facts;
        if (text_equal(facts->id, LAST_SEEN_MARKER) && files_skip_layer(db, season, facts->layer) &&
            !player_is_forgotten(db, game.text, layer_owner(facts->layer), *marker))
            return true;
    }
    return false;
}

void files_retire_part(struct txn *txn, int64_t part)
{
    allies_drop_file(txn, part, &(text_list){0});
}
