#include "core/players/anonymity.h"

#include "core/store/markers/claim_owners.h"
#include "core/store/markers/markers.h"

#include <ctype.h>
#include <xxhash.h>

#define STAND_IN "Someone"

static void take_entry(json_t *list, size_t index, text_list *taken)
{
    const char *text = json_string_value(json_array_get(list, index));
    if (text && *text)
        *list_add(taken) = text_copy(text);
    json_array_remove(list, index);
}

/* One whose name is unknown is listed by their id. */
static void take_names(struct db *db, const char *game, json_t *names, text_list *taken)
{
    for (size_t i = json_array_size(names); i--;) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name &&
            (player_name_is_forgotten(db, game, name) || player_is_forgotten(db, game, name, NULL)))
            take_entry(names, i, taken);
    }
}

/* Gives the ids and names that it has removed. An id also finds a name that has changed. */
static text_list take_people(struct db *db, const char *game, json_t *data)
{
    json_t *ids = json_object_get(data, "owner_ids"), *owners = json_object_get(data, "owners");
    bool are_paired = json_array_size(ids) == json_array_size(owners);
    text_list taken = {0};
    for (size_t i = json_array_size(ids); i--;) {
        const char *id = json_string_value(json_array_get(ids, i));
        if (!id || !player_is_forgotten(db, game, id, NULL))
            continue;
        take_entry(ids, i, &taken);
        if (are_paired)
            take_entry(owners, i, &taken);
    }
    take_names(db, game, owners, &taken);
    take_names(db, game, json_object_get(data, "members"), &taken);
    return taken;
}

static void replace_word(json_t *fields, const char *key, size_t limit, const char *word,
                         const char *stand_in)
{
    const char *text = json_string_value(json_object_get(fields, key));
    if (!text)
        return;
    struct buffer out = {0};
    size_t length = strlen(word);
    for (const char *c = text; *c;)
        if (strncasecmp(c, word, length) == 0 && !isalnum((unsigned char)c[length]) &&
            (c == text || !isalnum((unsigned char)c[-1]))) {
            buffer_append_text(&out, stand_in);
            c += length;
        } else
            buffer_append(&out, c++, 1);
    buffer_append(&out, "", 1);
    char *fitting = text_shorten((char *)out.bytes, limit);
    json_object_set_new(fields, key, json_string(fitting));
    free(fitting);
    buffer_clear(&out);
}

/* The hash keeps apart the ids of different players' markers. */
struct marker *marker_anonymize(struct db *db, const char *game, const struct marker *marker)
{
    if (!strstr(marker->json, "\"owner") && !strstr(marker->json, "\"members\""))
        return NULL;
    json_t *fields = json_loads(marker->json, 0, NULL);
    text_list taken = take_people(db, game, json_object_get(fields, "data"));
    list_each (word, &taken) {
        char *hash = text_format("%08x", XXH32(*word, strlen(*word), 0));
        replace_word(fields, "id", MARKER_TEXT_MAX, *word, hash);
        replace_word(fields, "name", MARKER_TEXT_MAX, *word, STAND_IN);
        replace_word(fields, "description", MARKER_DESCRIPTION_MAX, *word, STAND_IN);
        free(hash);
    }
    struct marker *copy = taken.count ? marker_new(fields, &db->fault) : NULL;
    text_list_clear(&taken);
    json_decref(fields);
    return copy;
}

/* Writing the marker anew would give history the old one. */
static void rewrite_row(struct db *db, bool is_past, int64_t number, const struct marker *marker)
{
#define REWRITE " SET (id, search_text, json) = (?2, ?3, ?4) WHERE number = ?1"
    if (is_past)
        db_run(db,
               "UPDATE history_size SET bytes = bytes + length(?) -"
               " (SELECT length(json) FROM past_markers WHERE number = ?)",
               DB_TEXT(marker->json), DB_INT(number));
    db_run(db, is_past ? "UPDATE past_markers" REWRITE : "UPDATE markers" REWRITE, DB_INT(number),
           DB_TEXT(marker->facts.id), DB_TEXT(marker->facts.search_text), DB_TEXT(marker->json));
}

static void rewrite_markers(struct db *db, const struct season *season, const char *game,
                            const char *word, bool is_past)
{
#define MENTIONING " WHERE world = ? AND instr(lower(json), lower(json_quote(?)))"
    sqlite3_stmt *rows = db_query(db,
                                  is_past ? "SELECT json, number FROM past_markers" MENTIONING
                                          : "SELECT json, number FROM markers" MENTIONING,
                                  DB_INT(season->id), DB_TEXT(word));
    for (struct marker *old; db_row(db, rows) && (old = marker_of_row(db, rows));) {
        struct marker *new = marker_anonymize(db, game, old);
        if (new) {
            rewrite_row(db, is_past, sqlite3_column_int64(rows, 1), new);
            claim_owners_rename_marker(db, season, old->facts.id, new->facts.id);
        }
        marker_release(new);
        marker_release(old);
    }
}

/* A part with claims keeps its people's names by their ids, also of those who have no file. */
static void take_remembered_names(struct db *db, const struct season *season, const char *id,
                                  text_list *names)
{
#define NAMES "CAST(fingerprints AS TEXT)"
#define KEY "'$.' || json_quote(?2)"
#define NAMING                                                                                     \
    " WHERE layer = '' AND source IN (SELECT id FROM sources WHERE world = ?1)"                    \
    " AND iif(json_valid(" NAMES "), json_type(" NAMES ", " KEY "), '') = 'text'"
    sqlite3_stmt *rows =
        db_query(db, "SELECT DISTINCT json_extract(" NAMES ", " KEY ") FROM parts" NAMING,
                 DB_INT(season->id), DB_TEXT(id));
    while (db_row(db, rows))
        if (!text_list_has(names, db_text(rows, 0)))
            *list_add(names) = db_utf8(rows, 0);
    db_run(db,
           "UPDATE parts SET fingerprints = CAST(json_remove(" NAMES ", " KEY ") AS BLOB)" NAMING,
           DB_INT(season->id), DB_TEXT(id));
}

void season_anonymize(struct txn *txn, const struct season *season, const char *game,
                      const char *id, const char *name)
{
    text_list words = {0};
    *list_add(&words) = text_copy(name);
    take_remembered_names(txn->db, season, id, &words);
    list_each (word, &words)
        player_mark_name_forgotten(txn, game, id, *word);
    if (!text_list_has(&words, id))
        *list_add(&words) = text_copy(id);
    list_each (word, &words)
        for (int is_past = 0; is_past < 2; is_past++)
            rewrite_markers(txn->db, season, game, *word, is_past);
    claim_owners_remove(txn->db, season, id);
    text_list_clear(&words);
}
