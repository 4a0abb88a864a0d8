#include "core/players/players.h"

#include "core/store/columns.h"

#include <stdio.h>

#define ALL_ALLIES "trim(allies || ',' || file_allies, ',')"

void players_list(struct db *db, const char *game, player_list *players)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT game, id, coalesce(name, id), " ALL_ALLIES
                                  " FROM players WHERE coalesce(game = ?, 1)",
                                  DB_TEXT(game));
    while (db_row(db, rows)) {
        struct player *player = list_add(players);
        *player = (struct player){db_name(rows, 0), db_name(rows, 1),
                                  .allies = text_split(db_text(rows, 3))};
        db_utf8_into(rows, 2, player->name, sizeof player->name);
    }
}

void player_list_clear(player_list *players)
{
    list_each (player, players)
        text_list_clear(&player->allies);
    free(players->items);
    *players = (player_list){0};
}

struct player player_find(struct db *db, const char *game, const char *id)
{
    struct player player = {name_of(game), .id = name_of(id)};
    sqlite3_stmt *row =
        db_query(db, "SELECT name FROM players WHERE game = ? AND id = ? AND name IS NOT NULL",
                 DB_TEXT(game), DB_TEXT(id));
    if (db_row(db, row))
        db_utf8_into(row, 0, player.name, sizeof player.name);
    else
        snprintf(player.name, sizeof player.name, "%s", id);
    return player;
}

/* A row that stays the same is not written, so that a position costs the disk nothing. */
void player_save(struct txn *txn, const char *game, const struct player_update *update)
{
    char *allies = update->allies ? text_list_join(update->allies, ",") : NULL;
    char *file_allies = update->file_allies ? text_list_join(update->file_allies, ",") : NULL;
#define MERGED "(coalesce(?3, name), coalesce(?4, allies), coalesce(?5, file_allies))"
    sqlite3_stmt *row =
        db_query(txn->db,
                 "INSERT INTO players VALUES (?1, ?2, ?3, coalesce(?4, ''), coalesce(?5, '')) ON "
                 "CONFLICT DO UPDATE"
                 " SET (name, allies, file_allies) = " MERGED
                 " WHERE (name, allies, file_allies) IS NOT " MERGED " RETURNING " ALL_ALLIES,
                 DB_TEXT(game), DB_TEXT(update->id.text), DB_TEXT(update->name), DB_TEXT(allies),
                 DB_TEXT(file_allies));
    while (db_row(txn->db, row))
        txn_record(txn, (struct change){CHANGE_ALLIES,
                                        {.map = name_of(game)},
                                        update->id,
                                        .allies = text_split(db_text(row, 0))});
    free(allies);
    free(file_allies);
}

void players_forget_file_allies(struct txn *txn, const char *game, const text_list *ids)
{
    name_list others = {0};
    sqlite3_stmt *rows = db_query(
        txn->db, "SELECT id FROM players WHERE game = ? AND file_allies != ''", DB_TEXT(game));
    while (db_row(txn->db, rows))
        if (!text_list_has_sorted(ids, db_text(rows, 0)))
            *list_add(&others) = db_name(rows, 0);
    list_each (id, &others)
        player_save(txn, game, &(struct player_update){*id, .file_allies = &(text_list){0}});
    free(others.items);
}
