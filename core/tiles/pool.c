#include "core/tiles/pool.h"

#include "core/base/hash_table.h"
#include "core/tiles/place_index.h"

#include <sys/param.h>

enum {
    ALLOCATOR_OVERHEAD = 64,
    /* A pool full of the smallest pictures has about four in a chain of its index. */
    BYTES_PER_CHAIN = 2048,
    CHAINS_MAX = 1 << 20
};

struct pool_entry {
    struct pool_entry *prev, *next;
    struct area footprint;
    bool is_old;
    struct picture_key *key;
    struct picture *picture;
    UT_hash_handle hh;
    struct place_link links[]; /* Each layer of the key has one. */
};

static size_t entry_bytes(const struct picture_key *key)
{
    return sizeof(struct pool_entry) + key->layer_count * sizeof(struct place_link);
}

size_t pool_cost(const struct picture_key *key, const struct picture *picture)
{
    return entry_bytes(key) + key->size + sizeof *picture + picture->size + ALLOCATOR_OVERHEAD;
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

static void add_to_places(struct pool *pool, struct pool_entry *entry)
{
    if (!pool->places)
        pool->places = place_index_new(MIN(pool->budget / BYTES_PER_CHAIN + 1, CHAINS_MAX));
    struct place_link *link = entry->links;
    for (const char *layer = entry->key->layers; *layer; layer += strlen(layer) + 1, link++) {
        link->thing = entry;
        place_index_add(pool->places, link, layer, entry->footprint);
    }
}

static void remove_from_places(struct pool_entry *entry)
{
    for (int i = 0; i < entry->key->layer_count; i++)
        place_link_remove(&entry->links[i]);
}

static void remove_entry(struct pool *pool, struct pool_entry *entry)
{
    remove_from_places(entry);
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

    entry = allocate_zeroed(1, entry_bytes(key));
    entry->key = duplicate(key, key->size);
    entry->picture = picture_retain(picture);
    entry->is_old = is_old;
    /* An overview of the layers' bounds changes when a chunk appears anywhere. */
    entry->footprint =
        key->framing.kind == FRAME_BOUNDS ? AREA_EVERYWHERE : window_footprint(picture->window);
    HASH_ADD_KEYPTR(hh, pool->table, entry->key, key->size, entry);
    DL_APPEND(pool->by_use, entry);
    if (!is_old)
        add_to_places(pool, entry);
    pool->used += cost;
    pool->used_by_overviews += is_overview(key) ? cost : 0;
    pool->count++;
}

struct search {
    const struct change *change;
    LIST(struct pool_entry *) found;
};

static void note_if_touched(void *thing, void *context)
{
    struct pool_entry *entry = thing;
    struct search *search = context;
    if (entry->is_old || !picture_key_is_touched(entry->key, entry->footprint, search->change))
        return;
    entry->is_old = true;
    *list_add(&search->found) = entry;
}

/* Marks what it finds as old, and so finds each picture once. The caller frees the list. */
static struct search find_touched(struct pool *pool, const struct change *const *changes,
                                  size_t count)
{
    struct search search = {0};
    for (size_t i = 0; pool->places && i < count; i++) {
        search.change = changes[i];
        place_index_visit(pool->places, changes[i]->layer.text, change_reach(changes[i], true),
                          note_if_touched, &search);
    }
    return search;
}

void pool_mark_old(struct pool *pool, const struct change *const *changes, size_t count)
{
    struct search search = find_touched(pool, changes, count);
    list_each (entry, &search.found)
        remove_from_places(*entry);
    free(search.found.items);
}

size_t pool_count_touched(struct pool *pool, const struct change *const *changes, size_t count)
{
    struct search search = find_touched(pool, changes, count);
    list_each (entry, &search.found)
        (*entry)->is_old = false;
    free(search.found.items);
    return search.found.count;
}

void pool_drop_map(struct pool *pool, const char *map)
{
    struct pool_entry *entry, *next;
    DL_FOREACH_SAFE (pool->by_use, entry, next)
        if (!map || name_is(&entry->key->map, map))
            remove_entry(pool, entry);
    if (pool->count)
        return;
    place_index_free(pool->places);
    pool->places = NULL;
}
