/* Everything that the daemon runs, apart from HTTP itself. It belongs to the loop. */
#pragma once

#include "core/sync/syncer.h"
#include "core/tiles/tiles.h"
#include "server/config/settings.h"
#include "server/daemon/allies.h"
#include "server/daemon/generators.h"
#include "server/daemon/keyring.h"
#include "server/daemon/links.h"
#include "server/daemon/players.h"
#include "server/daemon/read_queues.h"
#include "server/daemon/scheduler.h"
#include "server/daemon/sign_ins.h"
#include "server/events/streams.h"

typedef LIST(struct syncer *) syncer_list;

struct site {
    struct loop *loop;
    struct settings *settings;
    struct address address; /* with the real port */
    struct limits limits;   /* those in force */
    struct store *store;
    struct keyring *keyring;
    struct allies *allies;
    struct sign_ins *sign_ins;
    struct site_players *players;
    struct tiles *tiles;
    struct generated_layers *generated;
    struct generators *generators;
    struct streams *streams;
    struct scheduler *scheduler;
    struct explorers *explorers;
    struct workers *read_queues[READ_KINDS];
    size_t large_view_bytes;               /* Large views hold this much of the bytes in flight. */
    atomic_uint_least64_t abandoned_reads; /* Workers count here the reads that nobody awaited. */
    syncer_list syncers;                   /* one for each map with sources */
    link_list links;
    struct name chosen_map;  /* by PUT /default-map, or "" */
    bool has_pushed_players; /* since the start, so some game may vouch for them too */
    bool is_stopping;
    micros next_tick;
};

struct site *site_open(struct settings *settings, struct limits limits, struct loop *loop,
                       struct fault *err);
/* Call it on every turn of the loop. */
void site_tick(struct site *site);
/* Ends the work that would go on by itself. */
void site_wind_down(struct site *site);
void site_close(struct site *site);

const struct map_settings *site_default_map(const struct site *site);
void site_choose_default_map(struct site *site, const struct name *id);
/* NULL if the map has no sources. */
struct syncer *site_syncer(const struct site *site, const char *map);
