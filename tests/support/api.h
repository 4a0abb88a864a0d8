/* The daemon's routes in the words of a story. Each expects to succeed. */
#pragma once

#include "tests/support/daemon.h"
#include "tests/support/model.h"

/* The body of POST /chunks. */
struct bytes records(struct chunks chunks, struct bytes (*body)(struct chunk));
/* As the admin. Returns the reply, with its counts. */
struct reply write_chunks(struct daemon *daemon, const char *layers, struct chunks chunks);
/* The body of POST /markers, with ids from <prefix>0 on. Each marker's x is its number, and
 * `fields`, such as ",'ttl':9", are added to each. */
struct bytes numbered_markers(const char *prefix, int count, const char *fields);
/* Waits until the sources have filled that world. */
void switch_world(struct daemon *daemon, const char *content_key);
/* A client with a new token. `fields` are the members of the body of POST /tokens. */
struct client *grant(struct daemon *daemon, const char *fields);
/* Waits until the first source is in that state, with an error that mentions `cause`, or with none
 * if that is NULL. Returns its entry in /info. */
json_t *await_source(struct daemon *daemon, const char *state, const char *cause);

/* With its border. `query` may be "". */
struct image get_tile(struct client *client, struct tile_id tile, const char *query);
/* Placed by its X-Map-Level and X-Map-Bounds, for a scale of 1. */
struct image overview_of(struct reply reply);
struct window overview_window(struct reply reply);

/* The layer's entry in /info, or NULL. */
json_t *layer_info(struct client *client, const char *layer);
/* A layer without chunks need not be listed. */
void expect_layer(struct client *client, const char *layer, size_t chunks, struct area bounds);
void expect_chunk(struct client *client, const char *layer, struct chunk chunk);
void expect_no_chunk(struct client *client, const char *layer, int32_t x, int32_t y);
/* These chunks and no others. */
void expect_only(struct client *client, const char *layer, struct chunks chunks);
