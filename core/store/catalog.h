/* Looking up maps, worlds and layers. */
#pragma once

#include "core/base/db.h"
#include "core/geo/geo.h"
#include "core/image/reduce.h"
#include "core/layer/floor.h"
#include "core/layer/name.h"

enum {
    CONTENT_KEY_MAX = 128,
    TITLE_MAX = 256
};

#define INITIAL_CONTENT_KEY "initial"

/* A world is seen as it is now or, with a `moment`, as it was then. */
struct world {
    int64_t id;
    struct name map;
    char content_key[CONTENT_KEY_MAX + 1];
    double scale;
    int64_t created;                      /* The time is in seconds since 1970. */
    bool is_current;                      /* The map shows its current world. */
    bool is_archived;                     /* No source fills an archived world. */
    bool has_changed;                     /* The world has changed since its last moment. */
    int64_t last_moment;                  /* A world without moments has 0. */
    int64_t moment;                       /* Moment 0 is the present. */
    int64_t previous_moment, next_moment; /* These moments lie beside `moment`, or are 0. */
};

struct layer {
    int64_t id;
    int64_t moment; /* The moment is that of the layer's world. */
    struct name name;
    char title[TITLE_MAX + 1]; /* A layer without a title has "". */
    int64_t chunks;
    struct area bounds;
    enum reduce_rule reduce;
    bool has_chosen_reduce;
    int64_t rebuild_after; /* The value is 0 unless the coarse levels are being rebuilt. */
    struct floor floor;
};

typedef LIST(struct name) name_list;
typedef LIST(struct world) world_list;
typedef LIST(struct layer) layer_rows;

bool content_key_check(const char *key, struct fault *err);

/* The list is in the order of creation. */
void maps_list(struct db *db, name_list *maps);
void worlds_list(struct db *db, const char *map, world_list *worlds);

/* Fails the transaction if there is no such map. */
bool world_current(struct db *db, const char *map, struct world *world);
/* Finds the world that the map's sources fill. There is none once that has been deleted. */
bool world_followed(struct db *db, const char *map, struct world *world);
/* Fails the transaction unless `content_key` is NULL or the current one. */
bool world_expect(struct db *db, const char *map, const char *content_key, struct world *world);
bool world_find(struct db *db, const char *map, const char *content_key, struct world *world);
bool world_with_id(struct db *db, int64_t id, struct world *world);

/* A layer that was never written is empty and has the id 0. */
struct layer layer_find(struct db *db, const struct world *world, const char *name);
/* The result covers all these layers together. */
struct area layers_bounds(struct db *db, const struct world *world,
                          const struct layer_list *layers);
/* The list is sorted by name. */
void layers_list(struct db *db, const struct world *world, layer_rows *layers);
/* Lists those of the present, and the deleted ones that a moment still shows. */
void layers_list_with_deleted(struct db *db, const struct world *world, layer_rows *layers);
