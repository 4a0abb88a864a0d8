#include "core/tiles/pool.h"

#include "core/base/hash_table.h"

#include <sys/param.h>

enum {
    ALLOCATOR_OVERHEAD = 64
};

struct pool_entry {
    struct pool_entry *prev, *next;
    struct area footprint;
    bool is_old;
    struct picture_key *key;
    struct picture *picture;
    UT_hash_handle hh;
};

size_t pool_cost(const struct picture_key *key, const struct picture *picture)
{
    return sizeof(struct pool_entry) + key->size + sizeof *picture + picture->size +
           ALLOCATOR_OVERHEAD;
}

static struct pool_entry *find_entry(const struct pool *pool, const struct picture_key *key)
{
    struct pool_entry *entry;
    HASH_FIND(hh, pool->table, key, key->size, entry);
    return entry;
}

static bool is_overview(const struct picture_key *key)
{
    return key->framing.kind != FRAME_WINDOW;
}

static void remove_entry(struct pool *pool, struct pool_entry *entry)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds this entry */
    HASH_DEL(pool->table, entry);
    DL_DELETE(pool->by_use, entry);
    size_t cost = pool_cost(entry->key, entry->picture);
    pool->used -= cost;
    pool->used_by_overviews -= is_overview(entry->key) ? cost : 0;
    pool->count--;
    picture_release(entry->picture);
    free(entry->key);
    free(entry);
}

struct picture *pool_find(struct pool *pool, const struct picture_key *key, bool *is_old)
{
    struct pool_entry *entry = find_entry(pool, key);
    if (!entry)
        return NULL;
    DL_DELETE(pool->by_use, entry);
    DL_APPEND(pool->by_use, entry);
    *is_old = entry->is_old;
    return entry->picture;
}

static bool make_room(struct pool *pool, size_t cost, bool for_overview)
{
    size_t share = pool->budget / 3,
           left_by_tiles = pool->budget - (pool->used - pool->used_by_overviews);
    if (cost > (for_overview ? MAX(share, left_by_tiles) : pool->budget))
        return false;
    for (; pool->used + cost > pool->budget; pool->evictions++) {
        struct pool_entry *victim = pool->by_use;
        if (pool->used_by_overviews + (for_overview ? cost : 0) > share)
            while (!is_overview(victim->key))
                victim = victim->next;
        remove_entry(pool, victim);
    }
    return true;
}

void pool_put(struct pool *pool, const struct picture_key *key, struct picture *picture,
              bool is_old)
{
    struct pool_entry *entry = find_entry(pool, key);
    if (entry && is_old && !entry->is_old)
        return;
    if (entry)
        remove_entry(pool, entry);
    size_t cost = pool_cost(key, picture);
    if (!make_room(pool, cost, is_overview(key)))
        return;

    entry = NEW(struct pool_entry);
    entry->key = duplicate(key, key->size);
    entry->picture = picture_retain(picture);
    entry->is_old = is_old;
    /* An overview of the layers' bounds changes when a chunk appears anywhere. */
    entry->footprint =
        key->framing.kind == FRAME_BOUNDS ? AREA_EVERYWHERE : window_footprint(picture->window);
    HASH_ADD_KEYPTR(hh, pool->table, entry->key, key->size, entry);
    DL_APPEND(pool->by_use, entry);
    pool->used += cost;
    pool->used_by_overviews += is_overview(key) ? cost : 0;
    pool->count++;
}

/* Gives the next current picture, from `entry` on, that one of the changes touches. */
static struct pool_entry *next_touched(struct pool_entry *entry,
                                       const struct change *const *changes, size_t count)
{
    struct area reach = {0};
    for (size_t i = 0; i < count; i++)
        reach = area_unite(reach, change_reach(changes[i], true));
    for (; count && entry; entry = entry->next) {
        if (entry->is_old || !areas_overlap(entry->footprint, reach))
            continue;
        for (size_t i = 0; i < count; i++)
            if (picture_key_is_touched(entry->key, entry->footprint, changes[i]))
                return entry;
    }
    return NULL;
}

void pool_mark_old(struct pool *pool, const struct change *const *changes, size_t count)
{
    for (struct pool_entry *entry = pool->by_use; (entry = next_touched(entry, changes, count));)
        entry->is_old = true;
}

size_t pool_count_touched(const struct pool *pool, const struct change *const *changes,
                          size_t count)
{
    size_t touched = 0;
    for (struct pool_entry *entry = pool->by_use; (entry = next_touched(entry, changes, count));
         entry = entry->next)
        touched++;
    return touched;
}

void pool_drop_map(struct pool *pool, const char *map)
{
    struct pool_entry *entry, *next;
    DL_FOREACH_SAFE (pool->by_use, entry, next)
        if (!map || name_is(&entry->key->map, map))
            remove_entry(pool, entry);
}
