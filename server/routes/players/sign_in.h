#pragma once

#include "server/routes/dispatch/routes.h"

/* Signing in on one more device signs the oldest out. */
enum {
    TOKENS_PER_PLAYER = 20
};

/* These two run on the loop. The second ends tokens that the store no longer has. */
bool sign_in_is_possible(const struct call *call);
void revoke_tokens(struct call *call, const text_list *ids);
