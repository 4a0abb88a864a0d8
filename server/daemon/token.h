/* A token says what the holder of a secret may do. Only the secret's hash is ever kept. */
#pragma once

#include "core/base/clock.h"
#include "core/base/db.h"
#include "core/layer/name.h"
#include "core/store/markers/live_usage.h"
#include "core/store/write_queue.h"

#include <stdatomic.h>

enum role {
    ROLE_NONE,
    ROLE_READ,
    ROLE_WRITE,
    ROLE_PLAYER, /* The holder reads their own layers and their allies' shared ones, and sets
                    waypoints. */
    ROLE_GAME,   /* The holder reports players and vouches for them. */
    ROLE_ADMIN
};

const char *role_name(enum role role);
/* Gives ROLE_NONE unless a stored token can have that role. */
enum role role_named(const char *name);

struct secret_hash {
    unsigned char bytes[32];
};

/* What a token allows never changes once it is in use, so holders of a reference need no lock. */
struct token {
    atomic_int references;
    char id[TOKEN_ID_MAX + 1];
    struct secret_hash hash;
    enum role role;
    struct name map;    /* "" stands for every map. A player's or a game's stands for its game. */
    struct name player; /* This is "" for other roles. */
    text_list layers;   /* These are patterns. */
    char *name;         /* The name may be NULL. */
    micros created, expires; /* These are clock_calendar()'s times. */

    atomic_bool is_revoked;         /* Writes that are still queued look at this. */
    struct write_share write_share; /* This belongs to the writer. */
    size_t upload_bytes;            /* This belongs to the loop. */
};

typedef LIST(struct token *) token_list;

/* These two give 256 bits as URL-safe text, which the caller frees. */
char *secret_new(void);
char *secret_derive(const char *secret, const char *salt);
struct secret_hash secret_hash(const char *secret);

/* The token has a new id, no layers and no expiry. */
struct token *token_new(enum role role, const char *secret);
/* Gives a token for the same secret, which is not in use yet. */
struct token *token_copy(const struct token *token);
void token_give_to_player(struct token *token, const char *id);
struct token *token_retain(struct token *token);
void token_release(struct token *token);

/* Appends references to the stored tokens that have not expired, oldest first. */
void tokens_load(struct db *db, token_list *tokens);
/* Saving also deletes the tokens that have expired. */
void token_save(struct db *db, const struct token *token);
