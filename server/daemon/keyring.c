#include "server/daemon/keyring.h"

#include "core/base/atomic_file.h"
#include "core/base/file.h"
#include "core/base/hash_table.h"
#include "core/base/log.h"
#include "core/store/property.h"

enum {
    ADMIN_SECRET_MAX = 4096
};

#define SWEEP_INTERVAL (60 * SECOND)

/* Looking up by hash takes a time that says nothing about any secret. */
struct key {
    struct token *token;
    UT_hash_handle hh;
};

struct keyring {
    struct key *keys;
    char *admin_secret, *operator_secret;
    micros next_sweep;
};

static char *read_or_generate(const char *path, struct fault *err)
{
    struct buffer content = {0};
    if (file_exists(path)) {
        if (file_read(path, ADMIN_SECRET_MAX, &content, err))
            return (char *)content.bytes;
        buffer_clear(&content);
        return NULL;
    }
    char *secret = secret_new();
    if (atomic_file_write_secret(path, secret, err))
        return secret;
    free(secret);
    return NULL;
}

static char *find_admin_secret(const char *store_path, struct fault *err)
{
    const char *variable = getenv("CHUNKMAP_TOKEN");
    bool is_set = variable && *variable;
    char *origin = is_set ? text_copy("$CHUNKMAP_TOKEN") : text_format("%s.token", store_path);
    char *text = is_set ? text_copy(variable) : read_or_generate(origin, err);
    char *secret = text ? text_trim(text) : NULL;
    if (secret && !text_is_label(secret, ADMIN_SECRET_MAX)) {
        fault_set(err, FAULT_INVALID, "%s must hold the admin token, as one line of text", origin);
        text_replace(&secret, NULL);
    }
    if (secret)
        log_info("admin token: in %s", origin);
    free(text);
    free(origin);
    return secret;
}

static void add_for_all_layers(struct keyring *keyring, enum role role, const char *secret)
{
    struct token *token = token_new(role, secret);
    *list_add(&token->layers) = text_copy("*");
    keyring_add(keyring, token);
    token_release(token);
}

static bool load(struct keyring *keyring, struct db *db, const char *admin_secret,
                 struct fault *err)
{
    token_list tokens = {0};
    db_begin_read(db);
    tokens_load(db, &tokens);
    list_each (token, &tokens) {
        keyring_add(keyring, *token);
        token_release(*token);
    }
    free(tokens.items);
    char *salt = property_get(db, "salt");
    keyring->operator_secret = secret_derive(admin_secret, salt ? salt : "");
    free(salt);
    add_for_all_layers(keyring, ROLE_ADMIN, admin_secret);
    add_for_all_layers(keyring, ROLE_READ, keyring->operator_secret);
    return db_end(db, err);
}

struct keyring *keyring_open(const struct store *store, struct fault *err)
{
    struct keyring *keyring = NEW(struct keyring);
    char *secret = find_admin_secret(store->path, err);
    struct reader *reader = secret ? reader_open(store->path, err) : NULL;
    bool ok = reader && load(keyring, reader->db, secret, err);
    reader_close(reader);
    keyring->admin_secret = secret;
    if (!ok)
        keyring_free(keyring);
    return ok ? keyring : NULL;
}

/* Removes the token with this id, and those that have expired by this time. */
static void sweep(struct keyring *keyring, const char *id, micros time)
{
    for (struct key *key = keyring->keys, *next; key; key = next) {
        next = key->hh.next;
        if (key->token->expires > time && !text_equal(key->token->id, id))
            continue;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): only the last key frees the table */
        HASH_DEL(keyring->keys, key);
        key->token->is_revoked = text_equal(key->token->id, id);
        token_release(key->token);
        free(key);
    }
}

void keyring_free(struct keyring *keyring)
{
    if (!keyring)
        return;
    sweep(keyring, "", NEVER);
    free(keyring->admin_secret);
    free(keyring->operator_secret);
    free(keyring);
}

static struct token *find_valid(const struct keyring *keyring, const struct secret_hash *hash)
{
    struct key *key;
    HASH_FIND(hh, keyring->keys, hash, sizeof *hash, key);
    return key && key->token->expires > clock_calendar() ? key->token : NULL;
}

struct token *keyring_find(const struct keyring *keyring, const char *secret)
{
    struct secret_hash hash = secret_hash(secret);
    return find_valid(keyring, &hash);
}

struct token *keyring_renew(const struct keyring *keyring, const struct token *token)
{
    return find_valid(keyring, &token->hash);
}

struct token *keyring_find_id(const struct keyring *keyring, const char *id)
{
    for (const struct key *key = keyring->keys; key; key = key->hh.next)
        if (key->token->map.text[0] && text_equal(key->token->id, id))
            return keyring_renew(keyring, key->token);
    return NULL;
}

bool keyring_has_game_token(const struct keyring *keyring, const char *game)
{
    for (const struct key *key = keyring->keys; key; key = key->hh.next)
        if (key->token->role == ROLE_GAME && name_is(&key->token->map, game))
            return true;
    return false;
}

const char *keyring_admin_secret(const struct keyring *keyring)
{
    return keyring->admin_secret;
}

const char *keyring_operator_secret(const struct keyring *keyring)
{
    return keyring->operator_secret;
}

void keyring_add(struct keyring *keyring, struct token *token)
{
    if (clock_now() >= keyring->next_sweep) {
        keyring->next_sweep = clock_now() + SWEEP_INTERVAL;
        sweep(keyring, "", clock_calendar());
    }
    struct key *key;
    HASH_FIND(hh, keyring->keys, &token->hash, sizeof token->hash, key);
    if (key) {
        HASH_DEL(keyring->keys, key);
        token_release(key->token);
    } else
        key = NEW(struct key);
    key->token = token_retain(token);
    HASH_ADD_KEYPTR(hh, keyring->keys, &token->hash, sizeof token->hash, key);
}

void keyring_remove(struct keyring *keyring, const char *id)
{
    sweep(keyring, id, clock_calendar());
}
