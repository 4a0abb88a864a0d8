#include "core/store/markers/live_usage.h"

#include "core/base/hash_table.h"
#include "core/base/memory.h"

#include <pthread.h>
#include <stdio.h>

/* A key has no padding, since all its bytes are hashed. */
struct key {
    int64_t season;
    char token[TOKEN_ID_MAX + sizeof(int64_t)];
};

struct account {
    struct key key;
    struct name map;
    struct live_usage usage;
    UT_hash_handle hh;
};

struct live_usages {
    pthread_mutex_t lock;
    struct account *accounts; /* An account lasts while it has markers. */
};

struct live_usages *live_usages_new(void)
{
    struct live_usages *usages = NEW(struct live_usages);
    pthread_mutex_init(&usages->lock, NULL);
    return usages;
}

void live_usages_free(struct live_usages *usages)
{
    struct account *account = usages->accounts, *next;
    HASH_CLEAR(hh, usages->accounts);
    for (; account; account = next) {
        next = account->hh.next;
        free(account);
    }
    free(usages);
}

static struct key key_of(int64_t season, const char *token)
{
    struct key key = {.season = season};
    snprintf(key.token, sizeof key.token, "%s", token);
    return key;
}

static struct account *find_account(const struct live_usages *usages, struct key key)
{
    struct account *account;
    HASH_FIND(hh, usages->accounts, &key, sizeof key, account);
    return account;
}

static void add_to_account(struct live_usages *usages, const struct name *map, struct key key,
                           struct live_usage change)
{
    struct account *account = find_account(usages, key);
    if (!account) {
        account = NEW(struct account);
        account->key = key;
        account->map = *map;
        HASH_ADD(hh, usages->accounts, key, sizeof key, account);
    }
    account->usage.markers += change.markers;
    account->usage.bytes += change.bytes;
    if (account->usage.markers)
        return;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds this account */
    HASH_DEL(usages->accounts, account);
    free(account);
}

void live_usages_add(struct live_usages *usages, const struct name *map, int64_t season,
                     const char *token, struct live_usage change)
{
    pthread_mutex_lock(&usages->lock);
    add_to_account(usages, map, key_of(season, ""), change);
    if (*token)
        add_to_account(usages, map, key_of(season, token), change);
    pthread_mutex_unlock(&usages->lock);
}

struct live_usage live_usages_get(struct live_usages *usages, int64_t season, const char *token)
{
    pthread_mutex_lock(&usages->lock);
    const struct account *account = find_account(usages, key_of(season, token));
    struct live_usage usage = account ? account->usage : (struct live_usage){0};
    pthread_mutex_unlock(&usages->lock);
    return usage;
}

struct live_usage live_usages_of_map(struct live_usages *usages, const char *map)
{
    struct live_usage sum = {0};
    pthread_mutex_lock(&usages->lock);
    for (const struct account *account = usages->accounts; account; account = account->hh.next)
        if (!*account->key.token && name_is(&account->map, map)) {
            sum.markers += account->usage.markers;
            sum.bytes += account->usage.bytes;
        }
    pthread_mutex_unlock(&usages->lock);
    return sum;
}
