/* The tokens that are valid now. It belongs to the loop. */
#pragma once

#include "core/store/store.h"
#include "core/store/token.h"

/* The admin token is $CHUNKMAP_TOKEN, or else is in <store>.token, where it is generated once. */
struct keyring *keyring_open(const struct store *store, struct fault *err);
void keyring_free(struct keyring *keyring);

/* Borrowed, or NULL. */
struct token *keyring_find(const struct keyring *keyring, const char *secret);
