#include "core/store/markers/live_markers.h"

#include "core/base/hash_table.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/param.h>

enum {
    ENTRY_OVERHEAD = 384
};

struct entry {
    char *key;
    UT_hash_handle hh;
    int64_t world;
    struct marker *marker;
    micros expires;
    bool is_removal; /* staged entries only */
};

struct live_markers {
    /* The writer's own. */
    struct entry *staged;
    int64_t bytes, staged_growth;
    micros first_expiry;

    pthread_mutex_t lock; /* the writer holds it to change `entries`, and others to read them */
    struct entry *entries;
};

struct live_markers *live_markers_new(void)
{
    struct live_markers *live = NEW(struct live_markers);
    pthread_mutex_init(&live->lock, NULL);
    live->first_expiry = NEVER;
    return live;
}

static void entry_free(struct entry *entry)
{
    marker_release(entry->marker);
    free(entry->key);
    free(entry);
}

static void table_remove(struct entry **table, struct entry *entry)
{
    if (entry) {
        HASH_DEL(*table, entry);
        entry_free(entry);
    }
}

/* Empties the table, and returns its entries as a chain through hh.next. */
static struct entry *table_take(struct entry **table)
{
    struct entry *first = *table;
    HASH_CLEAR(hh, *table);
    return first;
}

static void table_clear(struct entry **table)
{
    for (struct entry *entry = table_take(table), *next; entry; entry = next) {
        next = entry->hh.next;
        entry_free(entry);
    }
}

static struct entry *table_find(struct entry *table, const char *key)
{
    struct entry *entry;
    HASH_FIND_STR(table, key, entry);
    return entry;
}

void live_markers_free(struct live_markers *live)
{
    table_clear(&live->staged);
    table_clear(&live->entries);
    free(live);
}

static char *key_of(int64_t world, const char *layer, const char *id)
{
    return text_format("%" PRId64 "/%s/%s", world, layer, id);
}

struct marker *live_markers_find(struct live_markers *live, int64_t world, const char *layer,
                                 const char *id)
{
    char *key = key_of(world, layer, id);
    pthread_mutex_lock(&live->lock);
    const struct entry *entry = table_find(live->entries, key);
    struct marker *marker =
        entry && entry->expires > clock_now() ? marker_retain(entry->marker) : NULL;
    pthread_mutex_unlock(&live->lock);
    free(key);
    return marker;
}

marker_list live_markers_list(struct live_markers *live, int64_t world)
{
    marker_list markers = {0};
    micros now = clock_now();
    pthread_mutex_lock(&live->lock);
    for (const struct entry *entry = live->entries; entry; entry = entry->hh.next)
        if (entry->world == world && entry->expires > now)
            *list_add(&markers) = marker_retain(entry->marker);
    pthread_mutex_unlock(&live->lock);
    return markers;
}

static const struct entry *latest(const struct live_markers *live, const char *key)
{
    const struct entry *entry = table_find(live->staged, key);
    if (!entry)
        return table_find(live->entries, key);
    return entry->is_removal ? NULL : entry;
}

struct marker *live_markers_find_staged(struct live_markers *live, int64_t world, const char *layer,
                                        const char *id)
{
    char *key = key_of(world, layer, id);
    const struct entry *entry = latest(live, key);
    free(key);
    return entry ? marker_retain(entry->marker) : NULL;
}

static int64_t weight(const struct entry *entry)
{
    if (!entry || entry->is_removal)
        return 0;
    return ENTRY_OVERHEAD + 2 * (int64_t)strlen(entry->marker->json);
}

static bool stage(struct live_markers *live, int64_t world, struct marker *marker, bool is_removal)
{
    struct entry *entry = NEW(struct entry);
    *entry = (struct entry){.key = key_of(world, marker->facts.layer, marker->facts.id),
                            .world = world,
                            .marker = marker_retain(marker),
                            .is_removal = is_removal};
    int64_t growth = live->staged_growth + weight(entry) - weight(latest(live, entry->key));
    if (live->bytes + growth > (int64_t)LIVE_MARKERS_BYTES_MAX) {
        entry_free(entry);
        return false;
    }
    live->staged_growth = growth;
    table_remove(&live->staged, table_find(live->staged, entry->key));
    HASH_ADD_STR(live->staged, key, entry);
    return true;
}

bool live_markers_stage(struct live_markers *live, int64_t world, struct marker *marker)
{
    return stage(live, world, marker, false);
}

void live_markers_stage_removal(struct live_markers *live, int64_t world, struct marker *marker)
{
    stage(live, world, marker, true);
}

void live_markers_commit(struct live_markers *live)
{
    if (!live->staged)
        return;
    micros now = clock_now();
    pthread_mutex_lock(&live->lock);
    for (struct entry *entry = table_take(&live->staged), *next; entry; entry = next) {
        next = entry->hh.next;
        table_remove(&live->entries, table_find(live->entries, entry->key));
        if (entry->is_removal) {
            entry_free(entry);
            continue;
        }
        entry->expires = now + (micros)(entry->marker->ttl * SECOND);
        live->first_expiry = MIN(live->first_expiry, entry->expires);
        HASH_ADD_STR(live->entries, key, entry);
    }
    pthread_mutex_unlock(&live->lock);
    live->bytes += live->staged_growth;
    live->staged_growth = 0;
}

void live_markers_roll_back(struct live_markers *live)
{
    table_clear(&live->staged);
    live->staged_growth = 0;
}

micros live_markers_first_expiry(const struct live_markers *live)
{
    return live->first_expiry;
}

void live_markers_visit_expired(struct live_markers *live, live_marker_visitor *visit,
                                void *context)
{
    micros now = clock_now();
    /* The expired count too: their removal may yet be rolled back. */
    live->first_expiry = NEVER;
    for (const struct entry *entry = live->entries; entry; entry = entry->hh.next) {
        live->first_expiry = MIN(live->first_expiry, entry->expires);
        if (entry->expires <= now)
            visit(context, entry->world, entry->marker);
    }
}
