/* A link is a thread that follows one running game. It reports where the players are, passes on the
 * sign-in codes that they type, and connects again when the game has gone. */
#pragma once

#include "server/config/settings.h"

enum link_state {
    LINK_CONNECTING,
    LINK_CONNECTED,
    LINK_WAITING, /* The game cannot be reached, or is still starting. */
    LINK_REFUSED, /* The password is wrong or missing. */
    LINK_STATES
};

extern const char *const link_state_names[LINK_STATES];

struct link_status {
    enum link_state state;
    size_t players;
    struct fault problem; /* Its kind is FAULT_NONE if there is none. */
};

/* What a link learns goes to these functions, which it calls on its own thread. */
struct link_listener {
    void *context;
    bool (*report)(void *context, const char *map, const struct player_report *reports,
                   size_t count, struct fault *err);
    bool (*leave)(void *context, const char *game, const char *player, struct fault *err);
    bool (*awaits_codes)(void *context);
    bool (*vouch)(void *context, const char *game, const char *code, const char *player,
                  const char *name, struct fault *err);
};

/* `map` is the one that has the link. The link copies what it needs, and does nothing yet. */
struct link *link_new(const struct settings *settings, const struct map_settings *map,
                      struct link_listener listener, struct fault *err);
/* Does nothing to a link that has begun. */
void link_begin(struct link *link);
/* Asks the thread to end, without waiting for it. */
void link_stop(struct link *link);
void link_free(struct link *link);

/* Tells whether link_new() would give the same link. */
bool link_follows(const struct link *link, const struct settings *settings,
                  const struct map_settings *map);
const char *link_game(const struct link *link);
const struct link_settings *link_settings_of(const struct link *link);
struct link_status link_status(struct link *link);
/* Tells whether the game is known to have no way of passing a code on. */
bool link_bars_sign_ins(const struct link *link);

/* Connects once on the caller's thread, as far as the first list of players. */
struct link_status link_try(const struct settings *settings, const struct map_settings *map);
