#include "server/routes/pictures/view_markers.h"

#include "core/marker/marker_style.h"
#include "core/players/listing.h"
#include "core/store/markers/marker_query.h"
#include "core/store/markers/markers.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/pictures/known_floors.h"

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
    return is_name && access_check_markers(call, options->layer.text, err);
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
    return access_may_read_markers(call, layer)
               ? marker_find(db, call->service->store->live_markers, &call->season, layer, id)
               : NULL;
}

/* Gives the id of the player whom `follow` may mean, or NULL. */
static const char *followed_player(const struct marker_options *options)
{
    if (!options->layer.text[0])
        return strlen(options->follow) <= PLAYER_ID_MAX ? options->follow : NULL;
    if (text_equal(options->follow, LIVE_MARKER))
        return layer_owner(options->layer.text);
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
    if (!found && player) /* They may be hidden. */
        found = find_readable(call, db, player_private_layer(player).text, LIVE_MARKER);
    if (!found)
        found = find_readable(call, db, layer, options->follow);
    if (!found && player)
        found = find_readable(call, db, player_private_layer(player).text, LAST_SEEN_MARKER);
    if (!found)
        (void)db_fail(db, FAULT_NOT_FOUND, "`follow`: layer \"%s\" has no marker \"%.300s\"", layer,
                      options->follow);
    return found;
}

/* As in the page, a marker is on the floor that holds its height. Without a height it is on its own
 * layer, and on all floors if that is none. */
static const struct layer *floor_of(const layer_rows *floors, const json_t *fields)
{
    const json_t *height = json_object_get(fields, "height");
    return height ? floor_at(floors, json_number_value(height))
                  : floor_named(floors, json_string_value(json_object_get(fields, "layer")));
}

/* Gives the layer itself, or else the caller's own copy of it. */
static struct name readable_form(const struct call *call, const char *layer)
{
    struct name copy = !access_may_read(call, layer) && access_role(call) == ROLE_PLAYER
                           ? player_copy_of(call->token->player.text, layer)
                           : name_of(layer);
    return access_may_read(call, copy.text) ? copy : (struct name){0};
}

void view_choose_floor(struct call *call, struct db *db, const struct marker_options *options)
{
    layer_rows floors = floors_list_known(call, db, call->map, &call->season);
    struct marker *followed = floors.count ? find_followed(call, db, options) : NULL;
    json_t *fields = followed ? json_loads(followed->json, 0, NULL) : NULL;
    const struct layer *floor = fields ? floor_of(&floors, fields) : NULL;
    struct name shown = floor ? readable_form(call, floor->name.text) : (struct name){0};
    if (shown.text[0])
        call->layers = (struct layer_list){floor_named(&floors, WORLD_LAYER) ? 1 : 2,
                                           {shown, call->layers.names[0]}};
    json_decref(fields);
    marker_release(followed);
    free(floors.items);
}

/* Tells whether the view shows the floor of a marker. One that shows no floor has all markers that
 * are not in a floor's layer. */
static bool shows_floor_of(const struct call *call, const layer_rows *floors, const json_t *fields)
{
    const struct layer *own = floor_of(floors, fields);
    bool shows_any = false;
    for (int i = 0; own && i < call->layers.count; i++) {
        const struct layer *shown = floor_shown_by(floors, call->layers.names[i].text);
        if (shown == own)
            return true;
        shows_any |= shown != NULL;
    }
    return !shows_any && !floor_named(floors, json_string_value(json_object_get(fields, "layer")));
}

/* As in the page, a party's map leaves out the belongings of other players. */
static bool is_of_party(const struct call *call, const char *layer)
{
    if (!layer_is_private(layer) || layer_list_has(&call->layers, WORLD_LAYER))
        return true;
    bool names_player = false;
    for (int i = 0; i < call->layers.count; i++) {
        const char *named = call->layers.names[i].text;
        if (layer_is_private(named) && text_equal(layer_owner(named), layer_owner(layer)))
            return true;
        names_player |= layer_is_private(named);
    }
    return !names_player;
}

static bool includes_layer(const void *call, const char *layer)
{
    return access_may_read_markers(call, layer) && is_of_party(call, layer);
}

static bool includes_land(const void *call, const char *layer)
{
    return access_may_read(call, layer) && is_of_party(call, layer);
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
    layer_rows floors = floors_list_known(call, db, call->map, &call->season);
    list_each (listed, &page.markers) {
        json_t *fields = json_loads(listed->json, 0, NULL);
        if (fields && shows_floor_of(call, &floors, fields))
            *list_add(&markers->pins) = pin_take(fields);
        else
            json_decref(fields);
    }
    free(floors.items);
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
    struct extent area = view_extent(view);
    double margin = marker_style()->radius * markers->scale * view_units_per_pixel(view);
    struct marker_query query = {
        .includes_layer = includes_layer,
        .includes_land = includes_land,
        .context = call,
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
