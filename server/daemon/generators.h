/* The generators that the settings name, and their layers. Any thread may use them. */
#pragma once

#include "core/tiles/generated_layers.h"
#include "server/config/settings.h"

struct generators_options {
    struct generator_limits limits;
    struct generated_layers *layers; /* The generators add their layers to this set. */
    struct tiles *tiles;
    struct streams *streams;
    struct writer *writer;
};

struct generator_report {
    struct name map, layer;
    char *origin;
    struct generator_status status;
};

typedef LIST(struct generator_report) generator_reports;

struct generators *generators_new(struct generators_options options);
/* Turns away all who wait for a tile, now or later. */
void generators_turn_away(struct generators *generators);
/* This waits for the writer, which must still run. */
void generators_stop(struct generators *generators);
/* Stop them and the writer first. */
void generators_free(struct generators *generators);

/* Keeps the generators that are unchanged, with their pictures. It waits for those that it stops,
 * and only one thread at a time may call it. */
bool generators_configure(struct generators *generators, const struct settings *settings,
                          struct fault *err);
/* This function is a change_listener, which must listen before the pool. */
void generators_notice(void *context, const change_list *changes);

/* A `map` of NULL stands for all. */
generator_reports generators_report(struct generators *generators, const char *map);
void generator_reports_clear(generator_reports *reports);
