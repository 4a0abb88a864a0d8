#include "core/players/alliances.h"

#include "core/layer/player.h"
#include "core/store/columns.h"

#define OF_PLAYER " WHERE world = ?1 AND player = ?2"

static void append_ids(struct db *db, sqlite3_stmt *rows, text_list *ids)
{
    while (db_row(db, rows))
        *list_add(ids) = db_utf8(rows, 0);
}

void allies_list_named(struct db *db, int64_t season, const char *player, enum list_owner owner,
                       text_list *ids)
{
    append_ids(db,
               db_query(db, "SELECT ally FROM named_allies" OF_PLAYER " AND owner = ?3 ORDER BY 1",
                        DB_INT(season), DB_TEXT(player), DB_INT(owner)),
               ids);
}

void allies_list_mutual(struct db *db, int64_t season, const char *player, text_list *ids)
{
    append_ids(db,
               db_query(db, "SELECT ally FROM alliances" OF_PLAYER " ORDER BY 1", DB_INT(season),
                        DB_TEXT(player)),
               ids);
}

void allies_list_inviting(struct db *db, int64_t season, const char *player, text_list *ids)
{
    append_ids(db,
               db_query(db,
                        "SELECT player FROM named_allies INDEXED BY named_allies_by_ally"
                        " WHERE world = ?1 AND ally = ?2 AND owner = ?3 AND player NOT IN"
                        " (SELECT ally FROM alliances" OF_PLAYER ") ORDER BY 1 LIMIT ?4",
                        DB_INT(season), DB_TEXT(player), DB_INT(OWNED_BY_PLAYER),
                        DB_INT(ALLIES_MAX)),
               ids);
}

static struct change describe(struct db *db, int64_t season, const char *player)
{
    struct change change = {CHANGE_ALLIES, {.id = season}, .layer = name_of(player)};
    sqlite3_stmt *rows = db_query(db, "SELECT ally, since FROM alliances" OF_PLAYER " ORDER BY 1",
                                  DB_INT(season), DB_TEXT(player));
    while (db_row(db, rows))
        *list_add(&change.alliances) =
            (struct alliance){db_name(rows, 0), sqlite3_column_int64(rows, 1)};
    return change;
}

void alliances_load(struct db *db, change_list *changes)
{
    sqlite3_stmt *rows = db_prepare(db, "SELECT DISTINCT world, player FROM alliances", NULL);
    while (db_row(db, rows))
        *list_add(changes) = describe(db, sqlite3_column_int64(rows, 0), db_text(rows, 1));
}

static bool names(struct db *db, int64_t season, const char *player, const char *other)
{
    return db_run(db, "SELECT 1 FROM named_allies" OF_PLAYER " AND ally = ?3", DB_INT(season),
                  DB_TEXT(player), DB_TEXT(other));
}

/* Begins or ends the alliance of the two, as their lists now say. Returns whether it did either. */
static bool settle(struct db *db, int64_t season, const char *player, const char *other)
{
    bool is_mutual = !text_equal(player, other) && names(db, season, player, other) &&
                     names(db, season, other, player);
    return db_run(db,
                  is_mutual ? "INSERT OR IGNORE INTO alliances SELECT ?1, column1, column2, (SELECT"
                              " coalesce(max(id), 0) FROM moments) FROM (VALUES (?2, ?3), (?3, ?2))"
                              " RETURNING 1"
                            : "DELETE FROM alliances WHERE world = ?1 AND player IN (?2, ?3)"
                              " AND ally IN (?2, ?3) RETURNING 1",
                  DB_INT(season), DB_TEXT(player), DB_TEXT(other));
}

static void settle_all(struct txn *txn, int64_t season, const char *player, const text_list *others)
{
    bool has_changed = false;
    list_each (other, others)
        if (settle(txn->db, season, player, *other)) {
            has_changed = true;
            txn_record(txn, describe(txn->db, season, *other));
        }
    if (has_changed)
        txn_record(txn, describe(txn->db, season, player));
}

static bool hold_the_same(const text_list *sorted, const text_list *other)
{
    list_each (id, other)
        if (!text_list_has_sorted(sorted, *id))
            return false;
    list_each (id, sorted)
        if (!text_list_has(other, *id))
            return false;
    return true;
}

void allies_name(struct txn *txn, int64_t season, const char *player, struct ally_list list)
{
    text_list concerned = {0};
    allies_list_named(txn->db, season, player, list.owner, &concerned);
    if (!hold_the_same(&concerned, list.ids)) {
        db_run(txn->db, "DELETE FROM named_allies" OF_PLAYER " AND owner = ?3", DB_INT(season),
               DB_TEXT(player), DB_INT(list.owner));
        list_each (id, list.ids) {
            db_run(txn->db, "INSERT OR IGNORE INTO named_allies VALUES (?, ?, ?, ?, nullif(?, 0))",
                   DB_INT(season), DB_TEXT(player), DB_INT(list.owner), DB_TEXT(*id),
                   DB_INT(list.part));
            *list_add(&concerned) = text_copy(*id);
        }
        settle_all(txn, season, player, &concerned);
    }
    text_list_clear(&concerned);
}

void allies_drop_file(struct txn *txn, int64_t part, const text_list *kept)
{
    struct list_key {
        int64_t season;
        struct name player;
    };
    LIST(struct list_key) dropped = {0};
    sqlite3_stmt *rows = db_query(
        txn->db, "SELECT DISTINCT world, player FROM named_allies WHERE part = ?", DB_INT(part));
    while (db_row(txn->db, rows))
        if (!text_list_has_sorted(kept, db_text(rows, 1)))
            *list_add(&dropped) =
                (struct list_key){sqlite3_column_int64(rows, 0), db_name(rows, 1)};
    list_each (key, &dropped)
        allies_name(txn, key->season, key->player.text,
                    (struct ally_list){OWNED_BY_FILE, .ids = &(text_list){0}});
    free(dropped.items);
}

void allies_forget(struct txn *txn, int64_t season, const char *player)
{
    text_list allies = {0};
    allies_list_mutual(txn->db, season, player, &allies);
    db_run(txn->db, "DELETE FROM named_allies WHERE world = ?1 AND ?2 IN (player, ally)",
           DB_INT(season), DB_TEXT(player));
    settle_all(txn, season, player, &allies);
    text_list_clear(&allies);
}
