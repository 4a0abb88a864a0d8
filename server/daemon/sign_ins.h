/* Signing in: a browser gets a code and a secret, the game vouches that a player has typed the
 * code, and the browser then shows the secret to collect its token.
 *
 * A sign-in that waits takes no memory, since both follow from its serial number. So a flood of
 * them can neither fill a table nor push another's out. Any thread may call these functions. */
#pragma once

#include "core/layer/player.h"

enum {
    SIGN_IN_SECONDS = 300
};

struct sign_in {
    char code[16];
    char secret[96];
};

struct sign_ins *sign_ins_new(void);
void sign_ins_free(struct sign_ins *sign_ins);

struct sign_in sign_ins_begin(struct sign_ins *sign_ins, const char *game);
/* Tells whether any sign-in may be waiting for its code to be typed. */
bool sign_ins_are_pending(struct sign_ins *sign_ins);
/* Fails with FAULT_NOT_FOUND for a code that is unknown, expired or used, and with FAULT_BUSY for a
 * player who has tried too many. The name may be NULL. */
bool sign_ins_vouch(struct sign_ins *sign_ins, const char *game, const char *code,
                    const char *player, const char *name, struct fault *err);

enum sign_in_problem {
    PROBLEM_NONE,
    PROBLEM_LINK_DOWN,
    PROBLEM_WRONG_CODE,
    PROBLEM_LOCKED_OUT
};

/* Who has been vouched for. The id is "" while nobody has. */
struct voucher {
    struct name player;
    char name[PLAYER_TITLE_MAX + 1]; /* "" if the game gave none */
    enum sign_in_problem problem;    /* why nobody has, as far as is known */
};

/* With `takes`, a voucher is given only once. */
bool sign_ins_collect(struct sign_ins *sign_ins, const char *game, const char *secret, bool takes,
                      struct voucher *voucher, struct fault *err);
/* Lets a voucher be collected again, after its token could not be stored. */
void sign_ins_give_back(struct sign_ins *sign_ins, const char *game, const char *secret);
/* Voids the codes that the player has typed and no browser has collected. */
void sign_ins_cancel(struct sign_ins *sign_ins, const char *game, const char *player);
