/* Everything that the daemon runs, apart from HTTP itself. It belongs to the loop. */
#pragma once

#include "core/sync/syncer.h"
#include "core/tiles/tiles.h"
#include "server/config/settings.h"
#include "server/daemon/allies.h"
#include "server/daemon/keyring.h"
#include "server/daemon/links.h"
#include "server/daemon/players.h"
#include "server/daemon/read_queues.h"
#include "server/daemon/scheduler.h"
#include "server/daemon/sign_ins.h"
#include "server/events/streams.h"
#include "server/generator/generators.h"

typedef LIST(struct syncer *) syncer_list;

struct service {
    struct loop *loop;
    struct settings *settings;
    struct address address; /* with the real port */
    struct limits limits;   /* those in force */
    struct store *store;
    struct keyring *keyring;
    struct allies *allies;
    struct sign_ins *sign_ins;
    struct service_players *players;
    struct tiles *tiles;
    struct generators *generators;
    struct streams *streams;
    struct scheduler *scheduler;
    struct updater *updater; /* See updater.h. */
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

/* The service runs no map until updater_start(). */
struct service *service_open(struct settings *settings, struct limits limits, struct loop *loop,
                             struct fault *err);
/* Call it on every turn of the loop. */
void service_tick(struct service *service);
/* Ends the work that would go on by itself. */
void service_wind_down(struct service *service);
void service_close(struct service *service);

const struct map_settings *service_default_map(const struct service *service);
void service_choose_default_map(struct service *service, const struct name *id);
/* NULL if the map has no sources. */
struct syncer *service_syncer(const struct service *service, const char *map);
