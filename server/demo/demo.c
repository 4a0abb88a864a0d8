#include "server/demo/demo.h"

#include "core/base/calendar.h"
#include "core/base/log.h"
#include "core/base/parallel.h"
#include "core/store/history/moments.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"
#include "core/store/property.h"
#include "server/demo/landscape.h"

#include <math.h>
#include <stdio.h>

enum {
    CHUNKS_PER_THREAD = 64
};

#define SIGHT 128.0 /* pixels */

static const char *const moment_names[LANDSCAPE_TODAY] = {
    [0] = "Landfall", [6] = "Gullhaven is founded", [12] = "Firstlight is finished"};

/* A version is a chunk as it looks from some day on. */
struct version {
    int day;
    int32_t x, y;
};

struct painting {
    int day;
    struct chunk chunk;
    struct geometry geometry;
};

typedef LIST(struct painting) painting_list;

struct seeding {
    const char *map;
    bool is_needed;
    LIST(struct version) versions;
};

/* The explorers write into the world that they find, which must not be somebody's real one. */
static void claim_map(struct db *db, const struct season *season)
{
    char *property = text_format("demo in %s", season->map.text);
    char *claim = property_get(db, property);
    layer_rows layers = {0};
    layers_list(db, season, &layers);
    list_each (layer, &layers)
        if (layer->chunks && !claim)
            (void)db_fail(db, FAULT_CONFLICT,
                          "map \"%s\" holds a world that is not the demo's; give --demo a --db or "
                          "a --map of its own",
                          season->map.text);
    property_set(db, property, "yes");
    free(layers.items);
    free(claim);
    free(property);
}

static void check_need(void *context, struct txn *txn)
{
    struct seeding *seeding = context;
    struct season season;
    season_current(txn->db, seeding->map, &season);
    claim_map(txn->db, &season);
    seeding->is_needed = !layer_find(txn->db, &season, WORLD_LAYER).chunks;
}

static void paint_one(void *paintings, size_t item, int lane)
{
    (void)lane;
    struct painting *painting = (struct painting *)paintings + item;
    landscape_fill(&painting->chunk, &painting->geometry, painting->day);
}

static painting_list paint_day(const struct seeding *seeding, int day)
{
    painting_list paintings = {0};
    list_each (version, &seeding->versions)
        if (version->day == day)
            *list_add(&paintings) =
                (struct painting){day, .chunk = {.x = version->x, .y = version->y}};
    parallel_for(paintings.count, CHUNKS_PER_THREAD, paint_one, paintings.items);
    return paintings;
}

static void write_painting(struct txn *txn, struct open_layer *layer,
                           const struct painting *painting)
{
    layer_write(txn, layer, &painting->chunk);
    layer_write_geometry(txn, layer, painting->chunk.x, painting->chunk.y, &painting->geometry);
}

static void put_place(struct txn *txn, const struct season *season,
                      const struct landscape_place *place)
{
    json_t *fields =
        json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:o}", "id", place->id, "layer", WORLD_LAYER,
                  "name", place->name, "group", place->group, "icon", place->icon, "color",
                  place->color, "x", json_plain_number(place->x), "y", json_plain_number(place->y));
    struct marker *marker = marker_new(fields, &txn->db->fault);
    if (marker)
        marker_put(txn, season, marker);
    marker_release(marker);
    json_decref(fields);
}

static double distance_to_leg(double x, double y, struct landscape_point from,
                              struct landscape_point to)
{
    double east = to.x - from.x, north = to.y - from.y;
    double share = ((x - from.x) * east + (y - from.y) * north) / (east * east + north * north);
    share = fmin(fmax(share, 0), 1);
    return hypot(x - from.x - share * east, y - from.y - share * north);
}

static bool has_passed(const struct landscape_trail *trail, const struct chunk *chunk)
{
    double x = (chunk->x + 0.5) * CHUNK_SIDE, y = (chunk->y + 0.5) * CHUNK_SIDE;
    for (size_t i = 1; i < trail->journey_count; i++)
        if (distance_to_leg(x, y, trail->journey[i - 1], trail->journey[i]) <= SIGHT)
            return true;
    return false;
}

static void write_land(struct txn *txn, const struct season *season, const struct seeding *seeding,
                       int day)
{
    struct open_layer *shared = layer_open(txn, season, WORLD_LAYER);
    painting_list paintings = paint_day(seeding, day);
    list_each (painting, &paintings)
        write_painting(txn, shared, painting);
    for (size_t i = 0; i < landscape_trail_count; i++) {
        const struct landscape_trail *trail = &landscape_trails[i];
        struct name name;
        snprintf(name.text, sizeof name.text, "player.%s", trail->id);
        struct open_layer *own = layer_open(txn, season, name.text);
        layer_set_title(txn, own, trail->name);
        list_each (painting, &paintings)
            if (has_passed(trail, &painting->chunk))
                write_painting(txn, own, painting);
    }
    list_each (painting, &paintings)
        shell_release(painting->geometry.shell);
    free(paintings.items);
}

static int day_of_place(const struct landscape_place *place)
{
    int day = landscape_charted_on((int32_t)floor(place->x / CHUNK_SIDE),
                                   (int32_t)floor(place->y / CHUNK_SIDE));
    return day < LANDSCAPE_TODAY ? day : LANDSCAPE_TODAY - 1;
}

/* The world is one transaction, so that a stop halfway leaves an empty one to start again from. */
static void write_world(void *context, struct txn *txn)
{
    const struct seeding *seeding = context;
    struct season season;
    season_current(txn->db, seeding->map, &season);
    int64_t now = clock_calendar() / SECOND;
    for (int day = 0; day < LANDSCAPE_TODAY; day++) {
        write_land(txn, &season, seeding, day);
        for (size_t i = 0; i < landscape_place_count; i++)
            if (day_of_place(&landscape_places[i]) == day)
                put_place(txn, &season, &landscape_places[i]);
        struct moment moment = {.time = now - (int64_t)(LANDSCAPE_TODAY - day) * DAY_SECONDS,
                                .is_permanent = true};
        snprintf(moment.name, sizeof moment.name, "%s", moment_names[day] ? moment_names[day] : "");
        moment_take(txn, &season, &moment);
    }
}

static void list_versions(struct seeding *seeding, int32_t x, int32_t y)
{
    int charted = landscape_charted_on(x, y);
    uint32_t building_days = landscape_building_days(x, y);
    for (int day = charted; day < LANDSCAPE_TODAY; day++)
        if (day == charted || building_days >> day & 1)
            *list_add(&seeding->versions) = (struct version){day, x, y};
}

bool demo_seed(struct store *store, const char *map, struct fault *err)
{
    struct seeding seeding = {.map = map};
    if (!writer_run(store->writer, check_need, &seeding, err))
        return false;
    if (!seeding.is_needed)
        return true;
    log_info("generating the demo world");
    struct area chunks = area_cells(LANDSCAPE_AREA, CHUNK_SHIFT);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++)
            list_versions(&seeding, x, y);
    bool ok = writer_run(store->writer, write_world, &seeding, err);
    free(seeding.versions.items);
    return ok;
}
