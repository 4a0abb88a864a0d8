/* What the holder of a secret may do. The secret itself is never kept, only its hash. */
#pragma once

#include "core/base/name.h"

#include <stdatomic.h>

enum role {
    ROLE_NONE,
    ROLE_READ,
    ROLE_WRITE,
    ROLE_ADMIN
};

struct secret_hash {
    unsigned char bytes[32];
};

/* It never changes, so holders of a reference need no lock. */
struct token {
    atomic_int references;
    struct secret_hash hash;
    enum role role;
    text_list layers; /* patterns */
};

/* 256 random bits as URL-safe text. The caller frees it. */
char *secret_new(void);
struct secret_hash secret_hash(const char *secret);

struct token *token_new(enum role role, const char *secret);
struct token *token_retain(struct token *token);
void token_release(struct token *token);
