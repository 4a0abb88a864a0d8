#include "core/players/forgetting.h"

#include "core/players/alliances.h"
#include "core/players/anonymity.h"
#include "core/players/erasure.h"
#include "core/players/presence.h"
#include "core/players/sharing.h"
#include "core/store/history/past_pages.h"
#include "core/store/layers.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/versions.h"
#include "core/store/tokens/tokens.h"

#define BATCH_TIME (100 * MILLISECOND)

enum {
    ROWS_PER_BATCH = 1024
};

static season_list list_seasons(struct db *db, const struct game *game)
{
    season_list seasons = {0};
    list_each (map, &game->maps)
        seasons_list(db, map->id.text, &seasons);
    return seasons;
}

struct belongings player_count_belongings(struct db *db, const struct game *game, const char *id)
{
    struct belongings counts = {
        .tokens = db_run(db, "SELECT count(*) FROM tokens WHERE map = ? AND player = ?",
                         DB_TEXT(game->id.text), DB_TEXT(id))};
    season_list seasons = list_seasons(db, game);
    list_each (season, &seasons) {
        name_list layers = {0};
        player_list_layers(db, season->id, id, &layers);
        counts.layers += (int64_t)layers.count;
        list_each (name, &layers) {
            counts.chunks +=
                layer_is_private(name->text) ? layer_find(db, season, name->text).chunks : 0;
            counts.markers +=
                db_run(db, "SELECT count(*) FROM markers WHERE world = ? AND layer = ?",
                       DB_INT(season->id), DB_TEXT(name->text));
        }
        free(layers.items);
    }
    free(seasons.items);
    return counts;
}

static struct marker *find_last_seen(struct txn *txn, const struct game *game, const char *id)
{
    struct marker *found = NULL;
    struct season season;
    list_each (map, &game->maps)
        if (!found && game_map_season(txn->db, map, &season))
            found = marker_find_for_writing(txn, &season, player_private_layer(id).text,
                                            LAST_SEEN_MARKER);
    return found;
}

void forgetting_begin(struct txn *txn, const struct game *game, const char *id, text_list *tokens)
{
    shredding_begin(txn);
    presence_end(txn, game, id);
    struct marker *last_seen = find_last_seen(txn, game, id);
    struct player player = player_find(txn->db, game->id.text, id);
    /* A part of a Minecraft world keeps its player's name, which the game forgets. */
    db_run(txn->db,
           "UPDATE parts SET fingerprints = NULL WHERE instr(name, ?) AND fingerprints = CAST(? AS "
           "BLOB)",
           DB_TEXT(id), DB_TEXT(player.name));
    player_mark_forgotten(txn, game->id.text, id, last_seen);
    marker_release(last_seen);
    token_rows_trim_player(txn->db, game->id.text, id, 0, tokens);
    season_list seasons = list_seasons(txn->db, game);
    list_each (season, &seasons) {
        allies_forget(txn, season->id, id);
        season_anonymize(txn, season, game->id.text, id, player.name);
    }
    free(seasons.items);
    shredding_end(txn);
}

/* Deletes some of what the layer holds, or else the layer. Returns whether it did that. */
static bool purge_layer(struct txn *txn, const struct season *season, const char *name)
{
    struct db *db = txn->db;
    int64_t id = db_run(db, "SELECT id FROM layers WHERE world = ? AND name = ?",
                        DB_INT(season->id), DB_TEXT(name));
    struct area bounds = layer_find(db, season, name).bounds;
    if (markers_clear_layer(txn, season, name) || pages_purge_layer(db, id, ROWS_PER_BATCH) ||
        past_pages_purge_layer(db, id, ROWS_PER_BATCH) ||
        db_run(db,
               "DELETE FROM past_markers WHERE number IN (SELECT number FROM past_markers"
               " WHERE world = ? AND layer = ? LIMIT ?) RETURNING 1",
               DB_INT(season->id), DB_TEXT(name), DB_INT(ROWS_PER_BATCH)))
        return false;
    db_run(db, "DELETE FROM remembered_markers WHERE world = ? AND explorer = ?",
           DB_INT(season->id), DB_TEXT(name));
    db_run(db,
           "DELETE FROM past_layers WHERE id = ? AND moment IN (SELECT id FROM moments WHERE world "
           "= ?)",
           DB_INT(id), DB_INT(season->id));
    db_run(db, "DELETE FROM layers WHERE id = ?", DB_INT(id));
    season_mark_changed(db, season);
    if (!area_is_empty(bounds))
        txn_record(
            txn, (struct change){CHANGE_PIXELS, *season, name_of(name), bounds, .moves_fog = true});
    txn_record_history(txn, season);
    txn_record(txn, (struct change){CHANGE_LAYER, *season, .layer = name_of(name)});
    return true;
}

/* Returns whether the layers are gone. */
static bool purge_season(struct txn *txn, const struct season *season, const char *id,
                         micros deadline)
{
    name_list layers = {0};
    player_list_layers(txn->db, season->id, id, &layers);
    size_t gone = 0;
    while (gone < layers.count && db_ok(txn->db) && clock_now() < deadline)
        gone += purge_layer(txn, season, layers.items[gone].text);
    free(layers.items);
    return gone == layers.count;
}

bool forgetting_step(struct txn *txn, const struct game *game, const char *id)
{
    pyramid_close(txn);
    shredding_begin(txn);
    season_list seasons = list_seasons(txn->db, game);
    micros deadline = clock_now() + BATCH_TIME;
    bool is_done = true;
    list_each (season, &seasons)
        is_done = is_done && purge_season(txn, season, id, deadline);
    shredding_end(txn);
    free(seasons.items);
    return !is_done;
}
