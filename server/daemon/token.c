#include "server/daemon/token.h"

#include "core/layer/player.h"
#include "core/store/tokens/tokens.h"

#include <sodium.h>
#include <stdio.h>

enum {
    SECRET_BYTES = 32
};

const char *role_name(enum role role)
{
    static const char *const names[] = {"none", "read", "write", "player", "game", "admin"};
    return names[role];
}

enum role role_named(const char *name)
{
    for (enum role role = ROLE_READ; role < ROLE_ADMIN; role++)
        if (text_equal(name, role_name(role)))
            return role;
    return ROLE_NONE;
}

static char *encode_base64(const unsigned char *bytes, size_t size)
{
    size_t length = sodium_base64_encoded_len(size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    return sodium_bin2base64(allocate(length), length, bytes, size,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

char *secret_new(void)
{
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return encode_base64(bytes, sizeof bytes);
}

char *secret_derive(const char *secret, const char *salt)
{
    struct secret_hash key = secret_hash(secret), derived;
    crypto_generichash(derived.bytes, sizeof derived.bytes, (const unsigned char *)salt,
                       strlen(salt), key.bytes, sizeof key.bytes);
    return encode_base64(derived.bytes, sizeof derived.bytes);
}

struct secret_hash secret_hash(const char *secret)
{
    struct secret_hash hash;
    crypto_generichash(hash.bytes, sizeof hash.bytes, (const unsigned char *)secret, strlen(secret),
                       NULL, 0);
    return hash;
}

struct token *token_new(enum role role, const char *secret)
{
    struct token *token = NEW(struct token);
    token->references = 1;
    token->hash = secret_hash(secret);
    token->role = role;
    token->created = clock_calendar();
    token->expires = NEVER;
    unsigned char id[sizeof token->id / 2];
    randombytes_buf(id, sizeof id);
    sodium_bin2hex(token->id, sizeof token->id, id, sizeof id);
    return token;
}

struct token *token_copy(const struct token *token)
{
    struct token *copy = NEW(struct token);
    *copy = (struct token){1,
                           .hash = token->hash,
                           .role = token->role,
                           .map = token->map,
                           .player = token->player,
                           .layers = text_list_copy(&token->layers),
                           .name = text_copy(token->name),
                           .created = token->created,
                           .expires = token->expires};
    memcpy(copy->id, token->id, sizeof copy->id);
    return copy;
}

void token_give_to_player(struct token *token, const char *id)
{
    token->role = ROLE_PLAYER;
    token->player = name_of(id);
    *list_add(&token->layers) = text_copy(player_private_layer(id).text);
    *list_add(&token->layers) = text_copy(player_shared_layer(id).text);
}

struct token *token_retain(struct token *token)
{
    if (token)
        token->references++;
    return token;
}

void token_release(struct token *token)
{
    if (!token || --token->references)
        return;
    text_list_clear(&token->layers);
    free(token->name);
    free(token);
}

static void add_row(void *tokens, const struct token_row *row)
{
    struct token *token = *list_add((token_list *)tokens) = NEW(struct token);
    token->references = 1;
    snprintf(token->id, sizeof token->id, "%s", row->id);
    text_mend_utf8(token->id);
    if (row->hash_size == sizeof token->hash)
        memcpy(&token->hash, row->hash, sizeof token->hash);
    token->role = role_named(row->role);
    token->player = row->player;
    token->map = row->map;
    list_each (pattern, &row->layers)
        *list_add(&token->layers) = text_copy(*pattern);
    token->name = text_copy(row->name);
    token->created = row->created;
    token->expires = row->expires;
}

void tokens_load(struct db *db, token_list *tokens)
{
    token_rows_visit(db, clock_calendar(), add_row, tokens);
}

void token_save(struct db *db, const struct token *token)
{
    token_rows_delete_expired(db, clock_calendar());
    token_row_insert(db, &(struct token_row){.id = token->id,
                                             .hash = &token->hash,
                                             .hash_size = sizeof token->hash,
                                             .role = role_name(token->role),
                                             .player = token->player,
                                             .map = token->map,
                                             .layers = token->layers,
                                             .name = token->name,
                                             .created = token->created,
                                             .expires = token->expires});
}
