#include "core/players/players.h"

#include "core/store/columns.h"

#include <stdio.h>
#include <xxhash.h>

#define SELECT_PLAYERS                                                                             \
    "SELECT id, coalesce(name, id), hidden_by, shares_land FROM players WHERE game = ?"

bool game_map_season(struct db *db, const struct game_map *map, struct season *season)
{
    return map->has_sources ? season_followed(db, map->id.text, season)
                            : season_current(db, map->id.text, season);
}

bool game_season(struct db *db, const struct game *game, struct season *season)
{
    list_each (map, &game->maps)
        if (name_is(&map->id, game->id.text))
            return game_map_season(db, map, season);
    return false;
}

/* The map's files may have named players while it was a game of its own. */
void game_adopt_map(struct txn *txn, const char *game, const char *map)
{
    if (db_run(txn->db,
               "UPDATE maps SET game = nullif(?1, id) WHERE id = ?2 AND coalesce(game, id) != ?1"
               " RETURNING game IS NOT NULL",
               DB_TEXT(game), DB_TEXT(map)))
        db_run(txn->db, "UPDATE OR IGNORE players SET game = ? WHERE game = ?", DB_TEXT(game),
               DB_TEXT(map));
}

struct name game_of_map(struct db *db, const char *map)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT game FROM maps WHERE id = ? AND game IS NOT NULL", DB_TEXT(map));
    return db_row(db, row) ? db_name(row, 0) : name_of(map);
}

static struct player player_of_row(sqlite3_stmt *row)
{
    struct player player = {db_name(row, 0), .is_known = true,
                            .is_hidden = sqlite3_column_int(row, 2),
                            .shares_land = sqlite3_column_int(row, 3)};
    db_utf8_into(row, 1, player.name, sizeof player.name);
    return player;
}

void players_list(struct db *db, const char *game, player_list *players)
{
    sqlite3_stmt *rows = db_query(db, SELECT_PLAYERS " ORDER BY id", DB_TEXT(game));
    while (db_row(db, rows))
        *list_add(players) = player_of_row(rows);
}

struct player player_find(struct db *db, const char *game, const char *id)
{
    sqlite3_stmt *row = db_query(db, SELECT_PLAYERS " AND id = ?", DB_TEXT(game), DB_TEXT(id));
    if (db_row(db, row))
        return player_of_row(row);
    struct player player = {.id = name_of(id)};
    snprintf(player.name, sizeof player.name, "%s", id);
    return player;
}

int players_named(struct db *db, const char *game, const char *name, struct name *id)
{
    sqlite3_stmt *rows = db_query(db, SELECT_PLAYERS " AND coalesce(name, id) = ? COLLATE NOCASE",
                                  DB_TEXT(game), DB_TEXT(name));
    int count = 0;
    for (; db_row(db, rows); count++)
        *id = db_name(rows, 0);
    return count;
}

static uint64_t hash_id(const char *id)
{
    return XXH3_64bits(id, strlen(id));
}

/* A name's row in forgotten_players has the hash of its player's id as `last_seen`. */
static uint64_t hash_name(const char *name)
{
    char *folded = text_fold(name);
    uint64_t hash = XXH3_64bits_withSeed(folded, strlen(folded), 1);
    free(folded);
    return hash;
}

static uint64_t hash_place(const struct marker *marker)
{
    return marker ? XXH3_64bits((double[]){marker->facts.x, marker->facts.y}, 2 * sizeof(double))
                  : 0;
}

/* The claims of one who is back are read again, so that they are theirs once more. */
static void end_forgetting(struct db *db, const char *game, const char *id, const char *name)
{
    if (db_run(db,
               "DELETE FROM forgotten_players WHERE game = ? AND (id IN (?2, ?3) OR last_seen = ?2)"
               " RETURNING 1",
               DB_TEXT(game), DB_INT(hash_id(id)), DB_INT(hash_name(name ? name : id))))
        db_run(db,
               "UPDATE parts SET stamp = ~stamp WHERE layer = '' AND stamp AND source IN"
               " (SELECT s.id FROM sources s JOIN worlds w ON w.id = s.world JOIN maps m"
               " ON m.id = w.map WHERE coalesce(m.game, m.id) = ? AND NOT is_archived)",
               DB_TEXT(game));
}

/* A row that stays the same is not written, so that a position costs the disk nothing. */
void player_save(struct txn *txn, const char *game, const char *id, const char *name)
{
    if (db_run(txn->db,
               "INSERT INTO players (game, id, name) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
               " SET name = ?3 WHERE name IS NOT coalesce(?3, name) RETURNING 1",
               DB_TEXT(game), DB_TEXT(id), DB_TEXT(name)))
        end_forgetting(txn->db, game, id, name);
}

void player_save_hidden(struct txn *txn, const char *game, const char *id, unsigned hiders,
                        bool is_hidden)
{
    db_run(txn->db,
           "UPDATE players SET hidden_by = (hidden_by & ~?3) | ?4"
           " WHERE game = ?1 AND id = ?2 AND (hidden_by & ?3) != ?4",
           DB_TEXT(game), DB_TEXT(id), DB_INT(hiders), DB_INT(is_hidden ? hiders : 0));
}

void player_save_sharing(struct txn *txn, const char *game, const char *id, bool shares_land)
{
    db_run(txn->db, "UPDATE players SET shares_land = ? WHERE game = ? AND id = ?",
           DB_INT(shares_land), DB_TEXT(game), DB_TEXT(id));
}

void player_mark_forgotten(struct txn *txn, const char *game, const char *id,
                           const struct marker *last_seen)
{
    db_run(txn->db, "DELETE FROM players WHERE game = ? AND id = ?", DB_TEXT(game), DB_TEXT(id));
    db_run(txn->db, "INSERT OR IGNORE INTO forgotten_players VALUES (?, ?, ?)", DB_TEXT(game),
           DB_INT(hash_id(id)), DB_INT(hash_place(last_seen)));
}

void player_mark_name_forgotten(struct txn *txn, const char *game, const char *id, const char *name)
{
    db_run(txn->db, "INSERT OR IGNORE INTO forgotten_players VALUES (?, ?, ?)", DB_TEXT(game),
           DB_INT(hash_name(name)), DB_INT(hash_id(id)));
}

bool player_name_is_forgotten(struct db *db, const char *game, const char *name)
{
    return db_run(db, "SELECT 1 FROM forgotten_players WHERE game = ? AND id = ?", DB_TEXT(game),
                  DB_INT(hash_name(name)));
}

bool players_have_forgotten(struct db *db, const char *game)
{
    return db_run(db, "SELECT 1 FROM forgotten_players WHERE game = ? LIMIT 1", DB_TEXT(game));
}

bool player_is_forgotten(struct db *db, const char *game, const char *id,
                         const struct marker *last_seen)
{
    return db_run(
        db, "SELECT 1 FROM forgotten_players WHERE game = ? AND id = ? AND ? IN (0, last_seen)",
        DB_TEXT(game), DB_INT(hash_id(id)), DB_INT(hash_place(last_seen)));
}
