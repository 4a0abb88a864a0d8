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
/* Returns false once the token has expired or been removed. */
bool keyring_holds(const struct keyring *keyring, const struct token *token);
/* This secret reads every layer of every map, for as long as the admin token stays the same. */
const char *keyring_operator_secret(const struct keyring *keyring);

void keyring_add(struct keyring *keyring, struct token *token);
void keyring_remove(struct keyring *keyring, const char *id);
