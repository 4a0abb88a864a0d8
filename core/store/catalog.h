/* Looking up maps, seasons and layers. */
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

/* A season is seen as it is now or, with a `moment`, as it was then. */
struct season {
    int64_t id;
    struct name map;
    char content_key[CONTENT_KEY_MAX + 1];
    double scale;
    int64_t created;                      /* The time is in seconds since 1970. */
    bool is_current;                      /* The map shows its current season. */
    bool is_archived;                     /* No source fills an archived season. */
    bool has_changed;                     /* The season has changed since its last moment. */
    int64_t last_moment;                  /* A season without moments has 0. */
    int64_t moment;                       /* Moment 0 is the present. */
    int64_t previous_moment, next_moment; /* These moments lie beside `moment`, or are 0. */
};

struct layer {
    int64_t id;
    int64_t moment; /* The moment is that of the layer's season. */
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
typedef LIST(struct season) season_list;
typedef LIST(struct layer) layer_rows;

bool content_key_check(const char *key, struct fault *err);

/* The list is in the order of creation. */
void maps_list(struct db *db, name_list *maps);
void seasons_list(struct db *db, const char *map, season_list *seasons);

/* Fails the transaction if there is no such map. */
bool season_current(struct db *db, const char *map, struct season *season);
/* Finds the season that the map's sources fill. There is none once that has been deleted. */
bool season_followed(struct db *db, const char *map, struct season *season);
/* Fails the transaction unless `content_key` is NULL or the current one. */
bool season_expect(struct db *db, const char *map, const char *content_key, struct season *season);
bool season_find(struct db *db, const char *map, const char *content_key, struct season *season);
bool season_with_id(struct db *db, int64_t id, struct season *season);

/* A layer that was never written is empty and has the id 0. */
struct layer layer_find(struct db *db, const struct season *season, const char *name);
/* The list is sorted by name. */
void layers_list(struct db *db, const struct season *season, layer_rows *layers);
/* Lists those whose names begin as one of the patterns does, up to its first "*". The cost follows
 * those, however many others there are. */
void layers_list_like(struct db *db, const struct season *season, const text_list *patterns,
                      layer_rows *layers);
/* Lists those of the present, and the deleted ones that a moment still shows. */
void layers_list_with_deleted(struct db *db, const struct season *season, layer_rows *layers);
