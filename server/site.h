/* Everything that the daemon runs, apart from HTTP itself. It belongs to the loop. */
#pragma once

#include "core/tiles/tiles.h"
#include "server/events/streams.h"
#include "server/keyring.h"
#include "server/settings.h"

struct site {
    struct loop *loop;
    struct settings *settings;
    struct address address;
    struct store *store;
    struct keyring *keyring;
    struct tiles *tiles;
    struct streams *streams;
    struct explorers *explorers;
    /* Three queues, so that no kind of work holds up another. */
    struct workers *tile_workers, *large_workers, *query_workers;
    struct follower **followers; /* one for each of the settings' maps; NULL without sources */
    bool is_stopping;
    micros next_tick;
};

struct site *site_open(struct settings *settings, struct loop *loop, struct fault *err);
/* Call it on every turn of the loop. */
void site_tick(struct site *site);
/* Ends the work that would go on by itself. */
void site_wind_down(struct site *site);
void site_close(struct site *site);

const struct map_settings *site_default_map(const struct site *site);
/* NULL if the map has no sources. */
struct follower *site_follower(const struct site *site, const char *map);
