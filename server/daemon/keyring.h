/* The keyring holds the tokens that are valid now. It belongs to the loop, and follows the store's
 * table. */
#pragma once

#include "core/store/store.h"
#include "server/daemon/token.h"

/* The admin token is $CHUNKMAP_TOKEN, or else is in <store>.token, where it is generated once. */
struct keyring *keyring_open(const struct store *store, struct fault *err);
void keyring_free(struct keyring *keyring);

/* Lends the token, or gives NULL. */
struct token *keyring_find(const struct keyring *keyring, const char *secret);
/* Lends the token that has the same secret now, or gives NULL once that has expired or been
 * removed. */
struct token *keyring_renew(const struct keyring *keyring, const struct token *token);
/* Lends the stored token with that id, or gives NULL. */
struct token *keyring_find_id(const struct keyring *keyring, const char *id);
bool keyring_has_game_token(const struct keyring *keyring, const char *game);
const char *keyring_admin_secret(const struct keyring *keyring);
/* This secret reads every layer of every map, for as long as the admin token stays the same. */
const char *keyring_operator_secret(const struct keyring *keyring);

/* Replaces any token with the same secret. */
void keyring_add(struct keyring *keyring, struct token *token);
void keyring_remove(struct keyring *keyring, const char *id);
