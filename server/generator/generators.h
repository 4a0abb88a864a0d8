/* The running generators, which any thread may use while a reload replaces them. */
#pragma once

#include "server/generator/generator.h"
#include "server/generator/tile_set.h"

struct generator_spec {
    const char *template;
    struct generated_options options; /* without a pool, a writer or a client */
};

typedef LIST(struct generator_spec) generator_specs;

struct generator_report {
    struct name map, layer;
    char *origin;
    struct generator_status status;
};

typedef LIST(struct generator_report) generator_reports;

struct generators *generators_new(struct generator_limits limits);
/* A daemon calls this first. The pool keeps the tiles, and the writer uncovers them for players. */
void generators_attach(struct generators *generators, struct tiles *tiles, struct writer *writer);
/* Keeps those that are the same, and starts and stops the others. A failure changes nothing. */
bool generators_configure(struct generators *generators, const generator_specs *specs,
                          struct fault *err);
/* Refuses all who wait now or later. */
void generators_turn_away(struct generators *generators);
/* These two take NULL too. Stop the generators before the writer, and free them after it. */
void generators_stop(struct generators *generators);
void generators_free(struct generators *generators);

/* Gives NULL if all the layers are stored. */
struct tile_set *generators_open(struct generators *generators, struct supply_request request);
supply_opener generators_open_supply;
/* This listener must come before the pool's. */
change_listener generators_notice;

/* With a NULL map, the reports are of all. */
generator_reports generators_report(struct generators *generators, const char *map);
void generator_reports_clear(generator_reports *reports);
