#include "server/daemon/allies.h"

#include "core/base/hash_table.h"
#include "core/players/alliances.h"

#include <pthread.h>
#include <sys/param.h>

struct ally {
    struct name id;
    struct alliance_start start;
};

struct key {
    int64_t season;
    struct name player;
};

/* Without the padding. */
#define KEY_BYTES (offsetof(struct key, player) + sizeof(struct name))

struct entry {
    struct key key;
    LIST(struct ally) allies; /* sorted */
    micros changed;
    UT_hash_handle hh;
};

/* The season that a map shows, and since when. */
struct showing {
    struct name map;
    int64_t season;
    micros since;
};

struct allies {
    pthread_mutex_t lock; /* guards everything below */
    struct entry *entries;
    LIST(struct showing) maps;
};

static struct showing *find_map(const struct allies *allies, const char *map)
{
    list_each (showing, &allies->maps)
        if (name_is(&showing->map, map))
            return showing;
    return NULL;
}

static struct entry *find_in_season(const struct allies *allies, int64_t season, const char *id)
{
    struct entry *entry;
    struct key key = {season, name_of(id)};
    HASH_FIND(hh, allies->entries, &key, KEY_BYTES, entry);
    return entry;
}

static struct entry *find(const struct allies *allies, const char *game, const char *id)
{
    const struct showing *showing = find_map(allies, game);
    return showing ? find_in_season(allies, showing->season, id) : NULL;
}

static int compare_ids(const void *id, const void *ally)
{
    return strcmp(id, ((const struct ally *)ally)->id.text);
}

static const struct ally *find_ally(const struct entry *entry, const char *id)
{
    return entry && entry->allies.count ? bsearch(id, entry->allies.items, entry->allies.count,
                                                  sizeof(struct ally), compare_ids)
                                        : NULL;
}

static void set_allies(struct allies *allies, const struct change *change, micros now)
{
    struct entry *entry = find_in_season(allies, change->season.id, change->layer.text);
    if (!entry) {
        entry = NEW(struct entry);
        entry->key = (struct key){change->season.id, name_of(change->layer.text)};
        HASH_ADD(hh, allies->entries, key, KEY_BYTES, entry);
    }
    struct entry before = *entry;
    memset(&entry->allies, 0, sizeof entry->allies);
    entry->changed = now;
    list_each (alliance, &change->alliances) {
        const struct ally *old = find_ally(&before, alliance->ally.text);
        *list_add(&entry->allies) =
            (struct ally){alliance->ally, {alliance->since, old ? old->start.time : now}};
    }
    free(before.allies.items);
}

static void set_season(struct allies *allies, const struct season *season, micros now)
{
    struct showing *showing = find_map(allies, season->map.text);
    if (season->is_current && (!showing || showing->season != season->id))
        *(showing ? showing : list_add(&allies->maps)) =
            (struct showing){season->map, season->id, now};
}

static void apply(struct allies *allies, const change_list *changes, micros now)
{
    list_each (change, changes) {
        if (change->kind != CHANGE_ALLIES && change->kind != CHANGE_SEASON)
            continue;
        pthread_mutex_lock(&allies->lock);
        if (change->kind == CHANGE_ALLIES)
            set_allies(allies, change, now);
        else
            set_season(allies, &change->season, now);
        pthread_mutex_unlock(&allies->lock);
    }
}

static void notice(void *allies, const change_list *changes)
{
    apply(allies, changes, clock_now());
}

static change_list load(struct db *db)
{
    change_list changes = {0};
    name_list maps = {0};
    maps_list(db, &maps);
    list_each (map, &maps) {
        struct change *change = list_add(&changes);
        *change = (struct change){.kind = CHANGE_SEASON};
        season_current(db, map->text, &change->season);
    }
    free(maps.items);
    alliances_load(db, &changes);
    return changes;
}

struct allies *allies_open(struct store *store, struct fault *err)
{
    struct reader *reader = reader_open(store->path, err);
    if (!reader)
        return NULL;
    change_list changes = load(reader->db);
    struct allies *allies = NULL;
    if (db_end(reader->db, err)) {
        allies = NEW(struct allies);
        pthread_mutex_init(&allies->lock, NULL);
        apply(allies, &changes, 0);
        writer_listen(store->writer, notice, allies);
    }
    list_each (change, &changes)
        free(change->alliances.items);
    free(changes.items);
    reader_close(reader);
    return allies;
}

void allies_free(struct allies *allies)
{
    if (!allies)
        return;
    struct entry *entry = allies->entries, *next;
    HASH_CLEAR(hh, allies->entries);
    for (; entry; entry = next) {
        next = entry->hh.next;
        free(entry->allies.items);
        free(entry);
    }
    free(allies->maps.items);
    free(allies);
}

bool allies_are(struct allies *allies, const char *game, const char *id, const char *other,
                struct alliance_start *start)
{
    pthread_mutex_lock(&allies->lock);
    const struct ally *ally = find_ally(find(allies, game, id), other);
    if (ally && start)
        *start = (struct alliance_start){ally->start.moment,
                                         MAX(ally->start.time, find_map(allies, game)->since)};
    pthread_mutex_unlock(&allies->lock);
    return ally;
}

void allies_list(struct allies *allies, const char *game, const char *id, text_list *ids)
{
    pthread_mutex_lock(&allies->lock);
    const struct entry *entry = find(allies, game, id);
    if (entry)
        list_each (ally, &entry->allies)
            *list_add(ids) = text_copy(ally->id.text);
    pthread_mutex_unlock(&allies->lock);
}

micros allies_changed_at(struct allies *allies, const char *game, const char *id)
{
    pthread_mutex_lock(&allies->lock);
    const struct entry *entry = find(allies, game, id);
    micros changed = entry ? MAX(entry->changed, find_map(allies, game)->since) : 0;
    pthread_mutex_unlock(&allies->lock);
    return changed;
}
