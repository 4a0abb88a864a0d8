#include "server/demo/explorers.h"

#include "core/base/thread.h"
#include "core/players/presence.h"
#include "core/store/pages/pyramid.h"
#include "server/demo/landscape.h"

#include <math.h>

#define STEP_TIME (200 * MILLISECOND)
#define PACE 14.0   /* blocks a second */
#define SIGHT 72.0  /* blocks */
#define STRIDE 12.0 /* blocks; the heading looks this far both ways, which rounds the corners */
enum {
    MARKER_TTL = 10
};

struct explorers {
    struct store *store;
    struct name map;
    int64_t season; /* the only world that they write to */
    double walked;
    pthread_t thread;
    atomic_bool stopping;
};

static struct landscape_point point_along(const struct landscape_trail *trail, double distance)
{
    double lap = 0;
    for (size_t i = 0;; i = (i + 1) % trail->count) {
        struct landscape_point from = trail->points[i], to = trail->points[(i + 1) % trail->count];
        double leg = hypot(to.x - from.x, to.y - from.y), share = distance / leg;
        if (distance < leg)
            return (struct landscape_point){from.x + share * (to.x - from.x),
                                            from.y + share * (to.y - from.y)};
        distance -= leg;
        lap += leg;
        if (i + 1 == trail->count)
            distance = fmod(distance, lap);
    }
}

/* Stands for the game, which generates the land around a player and saves it. */
static void chart(struct txn *txn, const struct season *season, struct landscape_point at)
{
    struct open_layer *layer = layer_open(txn, season, WORLD_LAYER);
    struct extent sight = {at.x - SIGHT, at.y - SIGHT, at.x + SIGHT, at.y + SIGHT};
    struct area chunks =
        area_cells(area_intersect(extent_to_area(sight, 1), LANDSCAPE_AREA), CHUNK_SHIFT);
    struct chunk chunk;
    for (chunk.y = chunks.south; chunk.y < chunks.north; chunk.y++)
        for (chunk.x = chunks.west; chunk.x < chunks.east; chunk.x++) {
            if (hypot((chunk.x + 0.5) * CHUNK_SIDE - at.x, (chunk.y + 0.5) * CHUNK_SIDE - at.y) >
                    SIGHT ||
                layer_holds(txn, layer, chunk.x, chunk.y))
                continue;
            struct geometry geometry;
            landscape_fill(&chunk, &geometry, LANDSCAPE_TODAY);
            layer_write(txn, layer, &chunk);
            layer_write_geometry(txn, layer, chunk.x, chunk.y, &geometry);
            shell_release(geometry.shell);
        }
}

static void report(struct txn *txn, const struct name *map, const struct landscape_trail *trail,
                   struct landscape_point at, double heading)
{
    text_list allies = text_split(trail->allies);
    struct game game = {*map,
                        {.items = &(struct game_map){*map, .explore_radius = SIGHT}, .count = 1}};
    presence_report(txn, &game, map->text,
                    &(struct player_report){name_of(trail->id), trail->name, &allies,
                                            .has_position = true, .has_heading = true,
                                            .x = round(at.x * 10) / 10, .y = round(at.y * 10) / 10,
                                            .heading = round(heading), .ttl = MARKER_TTL});
    text_list_clear(&allies);
}

static void step(void *context, struct txn *txn)
{
    struct explorers *explorers = context;
    struct season season;
    season_current(txn->db, explorers->map.text, &season);
    if (!explorers->season)
        explorers->season = season.id;
    for (size_t i = 0; i < landscape_trail_count && season.id == explorers->season; i++) {
        const struct landscape_trail *trail = &landscape_trails[i];
        struct landscape_point behind = point_along(trail, explorers->walked);
        struct landscape_point at = point_along(trail, explorers->walked + STRIDE);
        struct landscape_point ahead = point_along(trail, explorers->walked + 2 * STRIDE);
        chart(txn, &season, at);
        report(txn, &explorers->map, trail, at,
               atan2(ahead.x - behind.x, ahead.y - behind.y) * 180 / M_PI);
    }
}

/* A step that cannot be stored is simply taken again. */
static void take_step(struct explorers *explorers)
{
    struct fault ignored;
    if (writer_run(explorers->store->writer, step, explorers, &ignored))
        explorers->walked += PACE * STEP_TIME / SECOND;
}

static void *walk(void *argument)
{
    struct explorers *explorers = argument;
    for (clock_sleep(STEP_TIME); !explorers->stopping; clock_sleep(STEP_TIME))
        take_step(explorers);
    return NULL;
}

struct explorers *explorers_start(struct store *store, const char *map, struct fault *err)
{
    struct explorers *explorers = NEW(struct explorers);
    explorers->store = store;
    explorers->map = name_of(map);
    take_step(explorers);
    if (thread_start(&explorers->thread, "explorers", walk, explorers, err))
        return explorers;
    free(explorers);
    return NULL;
}

void explorers_stop(struct explorers *explorers)
{
    if (!explorers)
        return;
    explorers->stopping = true;
    pthread_join(explorers->thread, NULL);
    free(explorers);
}
