#include "core/store/pages/versions.h"

#include <sys/param.h>

#define COLUMNS "slot, gaps, since"
#define OF_LAYER " WHERE key >= ?1 AND key < ?2"

static struct page_version version_of_row(sqlite3_stmt *row)
{
    return (struct page_version){
        {sqlite3_column_int(row, 0), (chunk_mask)~sqlite3_column_int(row, 1)},
        sqlite3_column_int64(row, 2),
        sqlite3_column_int64(row, 3)};
}

struct page_version page_version_at(struct db *db, int64_t moment, page_key key)
{
    sqlite3_stmt *row = db_query(db, "SELECT " COLUMNS ", 0 FROM pages WHERE key = ?", DB_INT(key));
    if (db_row(db, row) && (!moment || version_of_row(row).since < moment))
        return version_of_row(row);
    if (!moment)
        return (struct page_version){0};
    row = db_query(db,
                   "SELECT " COLUMNS
                   ", until FROM past_pages WHERE key = ? AND until >= ? ORDER BY until LIMIT 1",
                   DB_INT(key), DB_INT(moment));
    return db_row(db, row) && version_of_row(row).since < moment ? version_of_row(row)
                                                                 : (struct page_version){0};
}

/* Replaces a row with the same key and end. */
static void save_version(struct db *db, page_key key, struct page_version version)
{
    const char *sql = version.until ? "REPLACE INTO past_pages (key, " COLUMNS
                                      ", until) VALUES (?, ?, ?, ?, ?)"
                                    : "REPLACE INTO pages VALUES (?, ?, ?, ?)";
    db_run(db, sql, DB_INT(key), DB_INT(version.name.slot),
           DB_INT((chunk_mask)~version.name.chunks), DB_INT(version.since), DB_INT(version.until));
}

static void delete_version(struct db *db, page_key key, int64_t until)
{
    const char *sql = until ? "DELETE FROM past_pages WHERE key = ? AND until = ?"
                            : "DELETE FROM pages WHERE key = ?";
    db_run(db, sql, DB_INT(key), DB_INT(until));
}

static void count(struct db *db, page_key key, struct page_name name, int64_t present, int64_t past)
{
    if (name.chunks && (present || past))
        content_count(db, content_id(key, name.slot), (struct content_counts){present, past});
}

static void replace_present(struct db *db, const struct season *season, page_key key,
                            struct page_version old, struct page_name name)
{
    bool is_kept = old.name.chunks && old.since < season->last_moment;
    if (is_kept)
        save_version(db, key, (struct page_version){old.name, old.since, season->last_moment});
    count(db, key, old.name, -1, is_kept);
    if (name.chunks)
        save_version(db, key, (struct page_version){name, .since = season->last_moment});
    else
        delete_version(db, key, 0);
}

/* Leaves the old version to the moments before and after the season's. */
static void cut_out_moment(struct db *db, const struct season *season, page_key key,
                           struct page_version old)
{
    bool shows_before = old.since < season->previous_moment;
    bool shows_after = !old.until || (season->next_moment && old.until >= season->next_moment);
    if (shows_after)
        save_version(db, key, (struct page_version){old.name, season->moment, old.until});
    else
        delete_version(db, key, old.until);
    if (shows_before)
        save_version(db, key, (struct page_version){old.name, old.since, season->previous_moment});
    count(db, key, old.name, 0, shows_before - !shows_after);
}

static void replace_past(struct db *db, const struct season *season, page_key key,
                         struct page_version old, struct page_name name)
{
    if (old.name.chunks)
        cut_out_moment(db, season, key, old);
    if (!name.chunks)
        return;
    /* The same edit in one moment after another makes one version. That must not reach across a
     * row of a deleted moment, which a reader would find first until it is purged. */
    struct page_version before = season->previous_moment
                                     ? page_version_at(db, season->previous_moment, key)
                                     : (struct page_version){0};
    bool extends = page_names_equal(before.name, name) &&
                   !db_run(db, "SELECT 1 FROM past_pages WHERE key = ? AND until > ? AND until < ?",
                           DB_INT(key), DB_INT(before.until), DB_INT(season->moment));
    if (extends)
        delete_version(db, key, before.until);
    save_version(
        db, key,
        (struct page_version){name, extends ? before.since : season->moment - 1, season->moment});
    count(db, key, name, -1, !extends);
}

/* The new name has been counted as one of the present already. */
static void replace(struct db *db, const struct season *season, page_key key,
                    struct page_version old, struct page_name name)
{
    if (page_names_equal(old.name, name))
        count(db, key, name, -1, 0);
    else if (season->moment)
        replace_past(db, season, key, old, name);
    else
        replace_present(db, season, key, old, name);
}

/* The present keeps its slot, so the old bytes move out if a moment shows them. */
static void rewrite_present(struct db *db, const struct season *season, page_key key,
                            struct page_version old, const struct content *encoded,
                            chunk_mask chunks)
{
    struct page_name name = {old.name.slot, chunks};
    if (old.since < season->last_moment) {
        old.name.slot = content_copy_by_hash(db, key, old.name.slot);
        replace_present(db, season, key, old, name);
    } else if (chunks != old.name.chunks)
        save_version(db, key, (struct page_version){name, .since = old.since});
    content_write(db, content_id(key, name.slot), encoded);
}

struct page_name page_store(struct db *db, const struct season *season, page_key key,
                            const struct content *encoded, chunk_mask chunks)
{
    struct page_version old = page_version_at(db, season->moment, key);
    struct page_name name = {0};
    if (encoded->colors.size) {
        struct content_search found = content_search(db, key, encoded);
        if (!found.is_there && !season->moment && old.name.chunks &&
            content_is_rewritable(db, key, old.name.slot)) {
            rewrite_present(db, season, key, old, encoded, chunks);
            return (struct page_name){old.name.slot, chunks};
        }
        content_add(db, key, found, encoded);
        name = (struct page_name){found.slot, chunks};
    }
    replace(db, season, key, old, name);
    return name;
}

void page_link(struct db *db, const struct season *season, page_key key, struct page_name name)
{
    count(db, key, name, 1, 0);
    replace(db, season, key, page_version_at(db, season->moment, key), name);
}

bool pages_purge_layer(struct db *db, int64_t layer, int limit)
{
    int done = 0;
    for (page_key key; done < limit && (key = pages_first_key(db, page_key_first(layer, LEVEL_MAX),
                                                              page_key_first(layer, -1)));
         done++)
        page_link(db, &(struct season){0}, key, (struct page_name){0});
    return done;
}

bool pages_purge_moment(struct db *db, int64_t moment, int64_t previous, int limit)
{
    int done = 0;
    for (; done < limit; done++) {
        sqlite3_stmt *row =
            db_query(db, "SELECT " COLUMNS ", until, key FROM past_pages WHERE until = ? LIMIT 1",
                     DB_INT(moment));
        if (!db_row(db, row))
            break;
        struct page_version version = version_of_row(row);
        page_key key = sqlite3_column_int64(row, 4);
        delete_version(db, key, moment);
        if (version.since < previous)
            save_version(db, key, (struct page_version){version.name, version.since, previous});
        else
            count(db, key, version.name, 0, -1);
    }
    return done;
}

page_key pages_list_changed(struct db *db, const struct page_search *search, page_keys *keys)
{
    page_key first =
        MAX(page_key_first(search->layer, 0), page_key_in(search->layer, search->after) + 1);
    sqlite3_stmt *rows = db_query(
        db,
        "SELECT key FROM pages" OF_LAYER " AND since >= ?3 AND since < ?4 UNION"
        " SELECT key FROM past_pages" OF_LAYER
        " AND ((since >= ?3 AND since < ?4) OR (+until >= ?3 AND +until < ?4)) ORDER BY key",
        DB_INT(first), DB_INT(page_key_first(search->layer, -1)), DB_INT(search->from),
        DB_INT(search->to));
    for (int count = 0; db_row(db, rows);) {
        page_key key = sqlite3_column_int64(rows, 0);
        if (!page_chunks_in(page_key_window(key).area, search->area))
            continue;
        *list_add(keys) = key;
        if (++count == search->limit)
            return page_key_in(0, key);
    }
    return 0;
}

void pages_visit(struct db *db, const struct layer *layer, page_visitor *visit, void *context)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT " COLUMNS ", 0, key FROM pages" OF_LAYER
                                  " AND (NOT ?3 OR since < ?3) UNION ALL"
                                  " SELECT " COLUMNS ", until, key FROM past_pages" OF_LAYER
                                  " AND ?3 AND since < ?3 AND +until >= ?3",
                                  DB_INT(page_key_first(layer->id, LEVEL_MAX)),
                                  DB_INT(page_key_first(layer->id, -1)), DB_INT(layer->moment));
    while (db_row(db, rows)) {
        page_key key = sqlite3_column_int64(rows, 4);
        struct page_name name = version_of_row(rows).name;
        visit(context, key,
              content_checksum(db, content_id(key, name.slot)) ^ (chunk_mask)~name.chunks);
    }
}

void pages_list_edits(struct db *db, int64_t layer, page_edits *edits)
{
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT since, key FROM pages" OF_LAYER " AND since"
                 " UNION ALL SELECT since, key FROM past_pages" OF_LAYER " AND since"
                 " UNION ALL SELECT until, key FROM past_pages" OF_LAYER,
                 DB_INT(page_key_first(layer, LEVEL_MAX)), DB_INT(page_key_first(layer, -1)));
    while (db_row(db, rows))
        *list_add(edits) =
            (struct page_edit){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1)};
}

int64_t pages_check_strays(struct db *db, bool deletes)
{
#define STRAY_PAGES " FROM pages WHERE key >> ?1 NOT IN (SELECT id FROM layers)"
#define STRAY_PAST_PAGES                                                                           \
    " FROM past_pages WHERE NOT EXISTS (SELECT 1 FROM moments JOIN layers USING (world)"           \
    " WHERE moments.id = until AND layers.id = key >> ?1)"
    int64_t strays = db_run(db, "SELECT count(*)" STRAY_PAGES, DB_INT(PAGE_PATH_BITS)) +
                     db_run(db, "SELECT count(*)" STRAY_PAST_PAGES, DB_INT(PAGE_PATH_BITS));
    if (strays && deletes) {
        db_run(db, "DELETE" STRAY_PAGES, DB_INT(PAGE_PATH_BITS));
        db_run(db, "DELETE" STRAY_PAST_PAGES, DB_INT(PAGE_PATH_BITS));
    }
    return strays;
}
