#include "core/store/markers/live_markers.h"

#include "core/base/hash_table.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    ENTRY_OVERHEAD = 448,
    /* Ordinary markers all cost this much, so moving one never needs more of a budget. */
    CHARGE_MIN = 1024,
    SMALL_HOLDER_BYTES = 64 * CHARGE_MIN,
};

struct entry {
    char *key;
    UT_hash_handle hh;
    int64_t season;
    struct name map;
    struct marker *marker;
    char token[TOKEN_ID_MAX + 1]; /* The marker is charged to the token that wrote it last. */
    micros expires;
    bool is_removal; /* Only a staged entry can be a removal. */
};

struct live_markers {
    struct live_usages *usages; /* These count staged entries as if they were committed. */

    /* Only the writer uses these. */
    struct entry *staged;
    micros first_expiry;

    /* The writer holds the lock to change `entries`, and others to read them. */
    pthread_mutex_t lock;
    struct entry *entries;
};

struct live_markers *live_markers_new(void)
{
    struct live_markers *live = NEW(struct live_markers);
    pthread_mutex_init(&live->lock, NULL);
    live->usages = live_usages_new();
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
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds this entry */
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
    live_usages_free(live->usages);
    free(live);
}

static char *key_of(int64_t season, const char *layer, const char *id)
{
    return text_format("%" PRId64 "/%s/%s", season, layer, id);
}

static struct marker *find_even_hidden(struct live_markers *live, int64_t season, const char *layer,
                                       const char *id)
{
    char *key = key_of(season, layer, id);
    pthread_mutex_lock(&live->lock);
    const struct entry *entry = table_find(live->entries, key);
    struct marker *marker =
        entry && entry->expires > clock_now() ? marker_retain(entry->marker) : NULL;
    pthread_mutex_unlock(&live->lock);
    free(key);
    return marker;
}

struct marker *live_markers_find(struct live_markers *live, int64_t season, const char *layer,
                                 const char *id)
{
    struct marker *marker = find_even_hidden(live, season, layer, id);
    if (!marker || !marker->is_hidden)
        return marker;
    marker_release(marker);
    return NULL;
}

bool live_markers_has(struct live_markers *live, int64_t season, const char *layer, const char *id)
{
    struct marker *marker = find_even_hidden(live, season, layer, id);
    bool has = marker;
    marker_release(marker);
    return has;
}

marker_list live_markers_list(struct live_markers *live, int64_t season)
{
    marker_list markers = {0};
    micros now = clock_now();
    pthread_mutex_lock(&live->lock);
    for (const struct entry *entry = live->entries; entry; entry = entry->hh.next)
        if (entry->season == season && entry->expires > now && !entry->marker->is_hidden)
            *list_add(&markers) = marker_retain(entry->marker);
    pthread_mutex_unlock(&live->lock);
    return markers;
}

struct live_usage live_markers_usage(struct live_markers *live, const char *map)
{
    return live_usages_of_map(live->usages, map);
}

static const struct entry *latest(const struct live_markers *live, const char *key)
{
    const struct entry *entry = table_find(live->staged, key);
    if (!entry)
        return table_find(live->entries, key);
    return entry->is_removal ? NULL : entry;
}

struct marker *live_markers_find_staged(struct live_markers *live, int64_t season,
                                        const char *layer, const char *id)
{
    char *key = key_of(season, layer, id);
    const struct entry *entry = latest(live, key);
    free(key);
    return entry ? marker_retain(entry->marker) : NULL;
}

marker_list live_markers_list_staged(struct live_markers *live, int64_t season)
{
    marker_list markers = {0};
    const struct entry *tables[] = {live->entries, live->staged};
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const struct entry *entry = tables[i]; entry; entry = entry->hh.next)
            if (entry->season == season && latest(live, entry->key) == entry)
                *list_add(&markers) = marker_retain(entry->marker);
    return markers;
}

/* `sign` is 1 to charge the entry, and -1 to refund it. */
static void charge(struct live_markers *live, const struct entry *entry, int sign)
{
    if (!entry || entry->is_removal || entry->marker->is_hidden)
        return;
    int64_t bytes = MAX(ENTRY_OVERHEAD + 2 * (int64_t)strlen(entry->marker->json), CHARGE_MIN);
    live_usages_add(live->usages, &entry->map, entry->season, entry->token,
                    (struct live_usage){sign, sign * bytes});
}

static struct entry *entry_new(int64_t season, struct marker *marker)
{
    struct entry *entry = NEW(struct entry);
    *entry = (struct entry){.key = key_of(season, marker->facts.layer, marker->facts.id),
                            .season = season,
                            .marker = marker_retain(marker)};
    return entry;
}

static void stage_take(struct live_markers *live, struct entry *entry)
{
    charge(live, entry, 1);
    charge(live, latest(live, entry->key), -1);
    table_remove(&live->staged, table_find(live->staged, entry->key));
    HASH_ADD_STR(live->staged, key, entry);
}

static size_t bytes_used(struct live_markers *live, int64_t season, const char *token)
{
    return (size_t)live_usages_get(live->usages, season, token).bytes;
}

bool live_markers_stage(struct live_markers *live, const struct season *season,
                        struct marker *marker, const struct live_budget *budget, struct fault *err)
{
    struct entry *entry = entry_new(season->id, marker);
    entry->map = season->map;
    snprintf(entry->token, sizeof entry->token, "%s", budget->token);
    size_t season_before = bytes_used(live, season->id, "");
    size_t token_before = bytes_used(live, season->id, budget->token);
    stage_take(live, entry);
    size_t of_season = bytes_used(live, season->id, "");
    size_t of_token = bytes_used(live, season->id, budget->token);

    bool token_grows = *budget->token && of_token > token_before;
    if (token_grows && of_token > budget->token_bytes)
        return fail(err, FAULT_PAST_LIMIT,
                    "the limit for one token's markers with a ttl is %g MiB; delete some (DELETE "
                    "/markers?live=1&area=all), or raise limits.token_live_markers_mb",
                    (double)budget->token_bytes / MIB);
    /* A few tokens must not fill a season, so its last quarter is for those that hold little. */
    bool is_large_holder = token_grows && of_token > SMALL_HOLDER_BYTES;
    if (of_season > season_before &&
        of_season > (is_large_holder ? budget->world_bytes / 4 * 3 : budget->world_bytes))
        return fail(err, FAULT_PAST_LIMIT,
                    "the limit for a map's markers with a ttl is %g MiB%s; delete some (DELETE "
                    "/markers?live=1&area=all), or raise limits.live_markers_mb",
                    (double)budget->world_bytes / MIB,
                    is_large_holder ? ", and its last quarter is kept for tokens that hold few"
                                    : "");
    return true;
}

void live_markers_stage_removal(struct live_markers *live, int64_t season, struct marker *marker)
{
    struct entry *entry = entry_new(season, marker);
    entry->is_removal = true;
    stage_take(live, entry);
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
}

void live_markers_roll_back(struct live_markers *live)
{
    for (const struct entry *entry = live->staged; entry; entry = entry->hh.next) {
        charge(live, table_find(live->entries, entry->key), 1);
        charge(live, entry, -1);
    }
    table_clear(&live->staged);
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
            visit(context, entry->season, entry->marker);
    }
}
