#include "server/daemon/allies.h"

#include "core/base/hash_table.h"
#include "core/players/players.h"

#include <pthread.h>

struct entry {
    struct name key[2]; /* the game and the id */
    text_list named;    /* sorted */
    UT_hash_handle hh;
};

struct allies {
    pthread_mutex_t lock;
    struct entry *entries;
};

static struct entry *find(const struct allies *allies, const char *game, const char *id)
{
    struct entry *entry;
    struct name key[2] = {name_of(game), name_of(id)};
    HASH_FIND(hh, allies->entries, key, sizeof key, entry);
    return entry;
}

static void set(struct allies *allies, const struct name *game, const struct name *id,
                const text_list *named)
{
    pthread_mutex_lock(&allies->lock);
    struct entry *entry = find(allies, game->text, id->text);
    if (!entry) {
        entry = NEW(struct entry);
        *entry = (struct entry){.key = {name_of(game->text), name_of(id->text)}};
        HASH_ADD(hh, allies->entries, key, sizeof entry->key, entry);
    }
    text_list_clear(&entry->named);
    entry->named = text_list_copy(named);
    text_list_sort(&entry->named);
    pthread_mutex_unlock(&allies->lock);
}

static void notice(void *allies, const change_list *changes)
{
    list_each (change, changes)
        if (change->kind == CHANGE_ALLIES)
            set(allies, &change->season.map, &change->layer, &change->allies);
}

struct allies *allies_open(struct store *store, struct fault *err)
{
    struct reader *reader = reader_open(store->path, err);
    if (!reader)
        return NULL;
    player_list players = {0};
    players_list(reader->db, NULL, &players);
    struct allies *allies = NULL;
    if (db_end(reader->db, err)) {
        allies = NEW(struct allies);
        pthread_mutex_init(&allies->lock, NULL);
        list_each (player, &players)
            set(allies, &player->game, &player->id, &player->allies);
        writer_listen(store->writer, notice, allies);
    }
    player_list_clear(&players);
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
        text_list_clear(&entry->named);
        free(entry);
    }
    free(allies);
}

static bool names(const struct allies *allies, const char *game, const char *id, const char *other)
{
    const struct entry *entry = find(allies, game, id);
    return entry && text_list_has_sorted(&entry->named, other);
}

bool allies_are(struct allies *allies, const char *game, const char *id, const char *other)
{
    pthread_mutex_lock(&allies->lock);
    bool are =
        !text_equal(id, other) && names(allies, game, id, other) && names(allies, game, other, id);
    pthread_mutex_unlock(&allies->lock);
    return are;
}

uint64_t allies_stamp(struct allies *allies, const char *game, const char *id)
{
    uint64_t stamp = 0;
    pthread_mutex_lock(&allies->lock);
    const struct entry *entry = find(allies, game, id);
    for (size_t i = 0; entry && i < entry->named.count; i++) {
        const char *other = entry->named.items[i];
        if (names(allies, game, other, id))
            stamp = XXH3_64bits_withSeed(other, strlen(other), stamp);
    }
    pthread_mutex_unlock(&allies->lock);
    return stamp;
}
