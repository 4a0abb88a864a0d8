#include "core/players/sharing.h"

#include "core/store/columns.h"
#include "core/store/layers.h"
#include "core/store/pages/pyramid.h"
#include "core/store/pages/relink.h"
#include "core/store/seasons.h"

void player_list_layers(struct db *db, int64_t season, const char *player, name_list *layers)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT name FROM layers WHERE world = ?1"
                                  " AND substr(name, instr(name, '.') + 1) = ?2 ORDER BY name",
                                  DB_INT(season), DB_TEXT(player));
    while (db_row(db, rows))
        if (is_players_layer(db_text(rows, 0)))
            *list_add(layers) = db_name(rows, 0);
}

static page_key next_place(struct db *db, const struct layer *layer, struct area area,
                           page_key after)
{
    page_key key =
        layer->id ? pages_next(db, layer, area, after ? page_key_in(layer->id, after) : 0) : 0;
    return key ? page_key_in(0, key) : INT64_MAX;
}

/* Makes the pages of `into` that touch the area equal to those of `from`, which may have no id. */
static void mirror(struct txn *txn, const struct season *season, struct layer from,
                   const char *into, struct area area)
{
    struct db *db = txn->db;
    struct relink relink = {season, from, .into = layer_find(db, season, into)};
    if (from.chunks && !relink.into.chunks) {
        layer_save_reduce(db, layer_insert(db, season, into), from.reduce, false);
        relink.into = layer_find(db, season, into);
    }
    page_key theirs = next_place(db, &from, area, 0), ours = next_place(db, &relink.into, area, 0);
    for (page_key place; (place = theirs < ours ? theirs : ours) != INT64_MAX;) {
        page_key key = page_key_in(relink.into.id, place);
        struct page_name old = page_find(db, 0, key), name = {0};
        if (theirs == place) {
            name = page_find(db, 0, page_key_in(from.id, place));
            theirs = next_place(db, &from, area, place);
        }
        if (ours == place)
            ours = next_place(db, &relink.into, area, place);
        if (!page_names_equal(old, name))
            relink_page(txn, &relink, key, old, name);
    }
    relink_finish(txn, &relink);
}

static void set_in_season(struct txn *txn, const struct season *season, const char *player,
                          bool shares_land)
{
    name_list layers = {0};
    player_list_layers(txn->db, season->id, player, &layers);
    list_each (name, &layers) {
        struct name shared = layer_as_shared(name->text);
        if (layer_is_private(name->text) == shares_land)
            mirror(txn, season,
                   shares_land ? layer_find(txn->db, season, name->text) : (struct layer){0},
                   shared.text, AREA_EVERYWHERE);
    }
    free(layers.items);
    txn_record(txn, (struct change){CHANGE_LAYER, *season, .layer = player_shared_layer(player)});
}

/* An earlier season can come back with its alliances, so none keeps a copy that was withdrawn. A
 * new copy goes as far back as an undo does. */
static void set_on_map(struct txn *txn, const struct game_map *map, const char *player,
                       bool shares_land)
{
    struct season present = {0}, previous = {0};
    if (game_map_season(txn->db, map, &present))
        season_previous(txn->db, &present, &previous);
    season_list seasons = {0};
    seasons_list(txn->db, map->id.text, &seasons);
    list_each (season, &seasons)
        if (!shares_land || season->id == present.id || season->id == previous.id)
            set_in_season(txn, season, player, shares_land);
    free(seasons.items);
}

void sharing_set(struct txn *txn, const struct game *game, const char *player, bool shares_land)
{
    if (player_find(txn->db, game->id.text, player).shares_land == shares_land)
        return;
    player_save_sharing(txn, game->id.text, player, shares_land);
    pyramid_close(txn);
    list_each (map, &game->maps)
        set_on_map(txn, map, player, shares_land);
}

void sharing_follow_ground(struct txn *txn)
{
    struct db *db = txn->db;
    /* Copying adds changes, which moves the list. */
    for (size_t i = 0, count = txn->changes.count; i < count; i++) {
        struct change change = txn->changes.items[i];
        const char *layer = change.layer.text;
        struct season season;
        if (change.kind != CHANGE_PIXELS || change.season.moment || !layer_is_private(layer) ||
            !player_find(db, game_of_map(db, change.season.map.text).text, layer_owner(layer))
                 .shares_land ||
            !season_with_id(db, change.season.id, &season))
            continue;
        pyramid_close(txn);
        mirror(txn, &season, layer_find(db, &season, layer), layer_as_shared(layer).text,
               change.area);
    }
}
