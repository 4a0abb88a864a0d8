#include "core/store/tokens/tokens.h"

#include <sodium.h>
#include <stdio.h>

enum {
    SECRET_BYTES = 32
};

static char *spell(const unsigned char *bytes, size_t size)
{
    size_t length = sodium_base64_encoded_len(size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    return sodium_bin2base64(allocate(length), length, bytes, size,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

char *secret_new(void)
{
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return spell(bytes, sizeof bytes);
}

char *secret_derive(const char *secret, const char *salt)
{
    struct secret_hash key = secret_hash(secret), derived;
    crypto_generichash(derived.bytes, sizeof derived.bytes, (const unsigned char *)salt,
                       strlen(salt), key.bytes, sizeof key.bytes);
    return spell(derived.bytes, sizeof derived.bytes);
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

static struct token *token_of_row(sqlite3_stmt *row)
{
    struct token *token = NEW(struct token);
    token->references = 1;
    snprintf(token->id, sizeof token->id, "%s", db_text(row, 0));
    const void *hash = sqlite3_column_blob(row, 1);
    if (sqlite3_column_bytes(row, 1) == sizeof token->hash)
        memcpy(&token->hash, hash, sizeof token->hash);
    token->role = sqlite3_column_int(row, 2) ? ROLE_WRITE : ROLE_READ;
    token->map = name_of(db_text(row, 3));
    char *layers = text_copy(db_text(row, 4));
    for (char *rest = layers; rest;)
        *list_add(&token->layers) = text_copy(strsep(&rest, ","));
    free(layers);
    token->name = text_copy((const char *)sqlite3_column_text(row, 5));
    token->created = sqlite3_column_int64(row, 6);
    token->expires = sqlite3_column_int64(row, 7);
    return token;
}

void tokens_load(struct db *db, token_list *tokens)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT id, hash, may_write, map, layers, name, created, expires"
                                  " FROM tokens WHERE expires > ? ORDER BY created",
                                  DB_INT(clock_calendar()));
    while (db_row(db, rows))
        *list_add(tokens) = token_of_row(rows);
}

void token_save(struct db *db, const struct token *token)
{
    char *layers = text_list_join(&token->layers, ",");
    db_run(db, "DELETE FROM tokens WHERE expires <= ?", DB_INT(token->created));
    db_run(db, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)", DB_TEXT(token->id),
           DB_BLOB(&token->hash, sizeof token->hash), DB_INT(token->role == ROLE_WRITE),
           DB_TEXT(token->map.text), DB_TEXT(layers), DB_TEXT(token->name), DB_INT(token->created),
           DB_INT(token->expires));
    free(layers);
}

bool token_delete(struct db *db, const char *id)
{
    return db_run(db, "DELETE FROM tokens WHERE id = ? RETURNING 1", DB_TEXT(id));
}
