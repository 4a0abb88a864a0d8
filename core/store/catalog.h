/* Looking up maps, worlds and layers. */
#pragma once

#include "core/base/db.h"
#include "core/geo/geo.h"
#include "core/layer/name.h"

enum {
    CONTENT_KEY_MAX = 128,
    TITLE_MAX = 256
};

#define INITIAL_CONTENT_KEY "initial"

struct world {
    int64_t id;
    struct name map;
    char content_key[CONTENT_KEY_MAX + 1];
    double scale;
    int64_t created; /* seconds since 1970 */
    bool is_current; /* the one that the map shows */
};

struct layer {
    int64_t id;
    struct name name;
    char title[TITLE_MAX + 1]; /* "" without one */
    int64_t chunks;
    struct area bounds;
};

typedef LIST(struct name) name_list;
typedef LIST(struct world) world_list;
typedef LIST(struct layer) layer_rows;

bool content_key_check(const char *key, struct fault *err);

/* In the order of their creation. */
void maps_list(struct db *db, name_list *maps);
void worlds_list(struct db *db, const char *map, world_list *worlds);

/* These two fail the transaction if there is no such map. */
bool world_current(struct db *db, const char *map, struct world *world);
bool world_newest(struct db *db, const char *map, struct world *world);
/* Fails the transaction unless `content_key` is NULL or the current one. */
bool world_expect(struct db *db, const char *map, const char *content_key, struct world *world);
bool world_find(struct db *db, const char *map, const char *content_key, struct world *world);
bool world_with_id(struct db *db, int64_t id, struct world *world);

/* A layer that was never written is empty and has the id 0. */
struct layer layer_find(struct db *db, int64_t world, const char *name);
/* Of all these layers together. */
struct area layers_bounds(struct db *db, int64_t world, const struct layer_list *layers);
/* By name. */
void layers_list(struct db *db, int64_t world, layer_rows *layers);
void layer_save_extent(struct db *db, int64_t layer, int64_t chunks, struct area bounds);
