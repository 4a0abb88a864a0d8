#include "server/routes/pictures/view_markers.h"

#include "core/marker/marker_style.h"
#include "core/players/listing.h"
#include "core/store/markers/marker_query.h"
#include "core/store/markers/markers.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"
#include "server/maps/floors.h"

#define SCALE_LEAST 0.5
#define SCALE_MOST 4.0

/* The nearest are drawn. */
enum {
    IN_VIEW_MAX = 2000,
    ON_EDGE_MAX = 250
};

static bool parse_follow(const struct call *call, struct marker_options *options, struct fault *err)
{
    const char *key = options->follow = parameter(call, "follow");
    const char *slash = key ? strchr(key, '/') : NULL;
    if (!slash)
        return true;
    options->follow = slash + 1;
    char *layer = must(strndup(key, slash - key));
    bool is_name = name_parse(&options->layer, layer, "layer", err) || fail_at(err, "`follow`");
    free(layer);
    return is_name && access_check_reading(call, options->layer.text, err);
}

bool marker_options_parse(const struct call *call, struct marker_options *options,
                          struct fault *err)
{
    const char *rotation = parameter(call, "rotation");
    *options = (struct marker_options){
        .turns_with_heading = rotation && text_equal(rotation, "heading"), .scale = 1};
    if (!parameter_either(call, "markers", "0", "1", &options->are_drawn, err) ||
        !parameter_number(call, "marker_scale", &options->scale, err) ||
        !parse_follow(call, options, err))
        return false;
    if (options->scale < SCALE_LEAST || options->scale > SCALE_MOST)
        return fail(err, FAULT_INVALID, "`marker_scale` must be from %g to %g", SCALE_LEAST,
                    SCALE_MOST);
    return options->follow || !options->turns_with_heading ||
           fail(err, FAULT_INVALID, "`rotation=heading` needs a marker to `follow`, as layer/id");
}

static struct marker *find_readable(const struct call *call, struct db *db, const char *layer,
                                    const char *id)
{
    return access_may_read(call, layer)
               ? marker_find(db, call->service->store->live_markers, &call->season, layer, id)
               : NULL;
}

/* Gives the id of the player whom `follow` may mean, or NULL. */
static const char *followed_player(const struct marker_options *options)
{
    if (!options->layer.text[0])
        return strlen(options->follow) <= PLAYER_ID_MAX ? options->follow : NULL;
    if (text_equal(options->follow, LIVE_MARKER))
        return player_of_layer(options->layer.text, SHARED_PREFIX);
    return text_equal(options->follow, LAST_SEEN_MARKER)
               ? player_of_layer(options->layer.text, PRIVATE_PREFIX)
               : NULL;
}

/* As in the page, a player is their live marker, or else where they were last seen. */
static struct marker *find_followed(const struct call *call, struct db *db,
                                    const struct marker_options *options)
{
    const char *player = followed_player(options);
    const char *layer = options->layer.text[0] ? options->layer.text : WORLD_LAYER;
    struct marker *found =
        player ? find_readable(call, db, player_shared_layer(player).text, LIVE_MARKER) : NULL;
    if (!found)
        found = find_readable(call, db, layer, options->follow);
    if (!found && player)
        found = find_readable(call, db, player_private_layer(player).text, LAST_SEEN_MARKER);
    if (!found)
        (void)db_fail(db, FAULT_NOT_FOUND, "`follow`: layer \"%s\" has no marker \"%.300s\"", layer,
                      options->follow);
    return found;
}

/* As in the page, a marker without a height is on its own layer. */
static const struct layer *floor_of(const layer_rows *floors, const struct marker *marker)
{
    json_t *fields = json_loads(marker->json, 0, NULL), *height = json_object_get(fields, "height");
    const struct layer *floor = height ? floor_at(floors, json_number_value(height))
                                       : floor_named(floors, marker->facts.layer);
    json_decref(fields);
    return floor;
}

static bool may_read(const void *call, const char *layer)
{
    return access_may_read(call, layer);
}

void view_choose_floor(struct call *call, struct db *db, const struct marker_options *options)
{
    layer_rows floors = floors_list(db, call->map, &call->season, may_read, call);
    struct marker *followed = floors.count ? find_followed(call, db, options) : NULL;
    const struct layer *floor = followed ? floor_of(&floors, followed) : NULL;
    if (floor)
        call->layers = (struct layer_list){floor_named(&floors, WORLD_LAYER) ? 1 : 2,
                                           {floor->name, name_of(WORLD_LAYER)}};
    marker_release(followed);
    free(floors.items);
}

struct marker_layers {
    const struct call *call;
    bool names_player;
    text_list other_floors;
};

/* As in the page, a party's map leaves out the belongings of other players, and a floor those of
 * other floors. Players' land lies on the world's floor. */
static bool includes_layer(const void *context, const char *layer)
{
    const struct marker_layers *layers = context;
    const struct layer_list *named = &layers->call->layers;
    if (layer_list_has(named, layer))
        return true;
    if (!access_may_read(layers->call, layer))
        return false;
    if (player_of_layer(layer, PRIVATE_PREFIX))
        return !layers->names_player || layer_list_has(named, WORLD_LAYER);
    return !text_list_has(&layers->other_floors, layer) ||
           (layers->names_player && text_equal(layer, WORLD_LAYER));
}

static struct marker_layers survey_layers(const struct call *call, struct db *db)
{
    struct marker_layers layers = {.call = call};
    for (int i = 0; i < call->layers.count; i++)
        layers.names_player |= player_of_layer(call->layers.names[i].text, PRIVATE_PREFIX) != NULL;
    layer_rows floors = floors_list(db, call->map, &call->season, may_read, call);
    list_each (floor, &floors)
        *list_add(&layers.other_floors) = text_copy(floor->name.text);
    free(floors.items);
    return layers;
}

static int compare_keys(const void *a, const void *b)
{
    const struct pin *first = a, *second = b;
    int order = strcmp(first->layer, second->layer);
    return order ? order : strcmp(first->id, second->id);
}

static void add_matches(const struct call *call, struct db *db, const struct marker_query *query,
                        struct minimap_markers *markers)
{
    struct marker_page page = {0};
    markers_list_known(db, call->service->store->live_markers, &call->season, query, &page);
    markers->has_omissions |= page.has_more;
    list_each (listed, &page.markers)
        *list_add(&markers->pins) = pin_take(json_loads(listed->json, 0, NULL));
    marker_page_clear(&page);
}

/* An order that does not depend on the view keeps the picture steady as that moves. */
static void sort_and_sift(struct minimap_markers *markers)
{
    pin_list *pins = &markers->pins;
    size_t kept = 0;
    list_sort(pins, compare_keys);
    list_each (pin, pins)
        if ((kept && compare_keys(pin, &pins->items[kept - 1]) == 0) ||
            (markers->followed.fields && compare_keys(pin, &markers->followed) == 0))
            json_decref(pin->fields);
        else
            pins->items[kept++] = *pin;
    pins->count = kept;
}

static void find_pins(const struct call *call, struct db *db, struct minimap_markers *markers)
{
    struct view view = markers->view;
    struct marker_layers layers = survey_layers(call, db);
    struct extent area = view_extent(view);
    double margin = marker_style()->radius * markers->scale * view_units_per_pixel(view);
    struct marker_query query = {
        .includes_layer = includes_layer,
        .context = &layers,
        .has_area = true,
        .area = {area.west - margin, area.south - margin, area.east + margin, area.north + margin},
        .target = TARGET_MINIMAP,
        .has_origin = true,
        .origin_x = view.centre.x,
        .origin_y = view.centre.y,
        .limit = IN_VIEW_MAX};
    add_matches(call, db, &query, markers);
    query.has_area = false;
    query.seeks_edge = true;
    query.limit = ON_EDGE_MAX;
    add_matches(call, db, &query, markers);
    text_list_clear(&layers.other_floors);
    sort_and_sift(markers);
}

bool view_markers_gather(const struct call *call, struct db *db,
                         const struct marker_options *options, struct minimap_markers *markers)
{
    markers->scale = options->scale;
    markers->icon_folder = call->map->icons;
    struct marker *followed = options->follow ? find_followed(call, db, options) : NULL;
    if (followed) {
        markers->followed = pin_take(json_loads(followed->json, 0, NULL));
        markers->view.centre = markers->followed.place;
        if (options->turns_with_heading)
            markers->view.rotation = markers->followed.heading;
    }
    marker_release(followed);
    if (options->are_drawn && db_ok(db))
        find_pins(call, db, markers);
    return db_ok(db);
}
