#include "core/source/luanti/mineclone.h"

#include "core/source/luanti/map_db.h"

#include <pthread.h>

enum {
    BOTH_FOUND = 1 << DIMENSION_NETHER | 1 << DIMENSION_END
};

struct search {
    char *path;
    int64_t stamp, newest; /* of the file, when it was last searched */
    unsigned found;
};

bool game_is_mineclone(const char *game_id)
{
    return game_id && (strcasestr(game_id, "mineclon") || strcasestr(game_id, "voxelibre") ||
                       strncasecmp(game_id, "mcl", strlen("mcl")) == 0);
}

enum dimension_id mineclone_dimension_at(double height)
{
    return height < MINECLONE_END_FLOOR ? DIMENSION_NETHER
           : height < MINECLONE_END_TOP ? DIMENSION_END
                                        : DIMENSION_OVERWORLD;
}

struct height_range mineclone_heights(enum dimension_id dimension)
{
    static const struct height_range ranges[] = {
        [DIMENSION_OVERWORLD] = {MINECLONE_END_TOP, HEIGHT_LIMIT},
        [DIMENSION_NETHER] = {-HEIGHT_LIMIT, MINECLONE_END_FLOOR - 1},
        [DIMENSION_END] = {MINECLONE_END_FLOOR, MINECLONE_END_TOP - 1}};
    return ranges[dimension];
}

static void note_entries(struct search *search, const block_entries *entries)
{
    list_each (entry, entries)
        search->found |= 1U << mineclone_dimension_at(entry->y * CHUNK_SIDE);
}

static bool is_done(const struct search *search)
{
    return (search->found & BOTH_FOUND) == BOTH_FOUND;
}

static bool search_lines(struct search *search, struct map_db *map, block_entries *entries,
                         struct fault *err)
{
    bool ok = true;
    for (int line = 0; ok && line < BLOCK_SPAN && !is_done(search); line++)
        for (int progress = 0; ok && progress >= 0; note_entries(search, entries))
            ok = map_db_list_line(map, line, &progress, entries, err);
    return ok;
}

static bool search_saves(struct search *search, struct map_db *map, int64_t newest,
                         block_entries *entries, struct fault *err)
{
    for (int64_t rowid = newest; rowid > search->newest; note_entries(search, entries)) {
        if (!map_db_list_saves(map, rowid, entries, err))
            return false;
        rowid = entries->count ? entries->items[entries->count - 1].rowid - 1 : 0;
    }
    return true;
}

static void update_search(struct search *search)
{
    struct fault ignored;
    struct map_db *map = map_db_open(search->path, &ignored);
    block_entries entries = {0};
    int64_t stamp, newest;
    if (map && map_db_stamp(map, &stamp, &newest, &ignored) && stamp != search->stamp &&
        (search->newest && newest >= search->newest
             ? search_saves(search, map, newest, &entries, &ignored)
             : search_lines(search, map, &entries, &ignored))) {
        search->stamp = stamp;
        search->newest = newest;
    }
    free(entries.items);
    map_db_close(map);
}

unsigned mineclone_find_dimensions(const char *map_path)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static LIST(struct search) searches;
    struct search *search = NULL;
    pthread_mutex_lock(&lock);
    list_each (known, &searches)
        search = text_equal(known->path, map_path) ? known : search;
    if (!search)
        *(search = list_add(&searches)) = (struct search){.path = text_copy(map_path)};
    if (!is_done(search))
        update_search(search);
    unsigned found = search->found;
    pthread_mutex_unlock(&lock);
    return found;
}
