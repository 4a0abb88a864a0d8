/* These routes apply the view rules for clients that have no map code. */
#include "core/minimap/minimap.h"
#include "server/routes/pictures/generated.h"
#include "server/routes/pictures/pictures.h"
#include "server/routes/pictures/view_markers.h"

#include <math.h>

enum {
    SIDE_DEFAULT = 256,
    VIEW_SIDE_MAX = 2048,
    SMALL_VIEW_PIXELS = 512 * 512,
    COVER_SIDE_MAX = 32768,
    TILES_DEFAULT = 64,
    TILES_MAX = 4096,
};

#define UNITS_MAX 1e15

struct view_call {
    struct view view;
    struct scene scene;
    bool is_round;
    struct marker_options markers;
    struct cover_rules rules;
};

static bool require_centre(const struct call *call, struct fault *err)
{
    return parameter_require(call, "x", err) && parameter_require(call, "y", err);
}

bool parse_view(const struct call *call, int side_max, struct view *view, struct fault *err)
{
    *view = (struct view){.width = SIDE_DEFAULT, .height = SIDE_DEFAULT};
    if (!parameter_number(call, "x", &view->centre.x, err) ||
        !parameter_number(call, "y", &view->centre.y, err) ||
        !parameter_number(call, "span", &view->span, err) ||
        !parameter_integer(call, "width", 1, side_max, &view->width, err) ||
        !parameter_integer(call, "height", 1, side_max, &view->height, err))
        return false;
    if (parameter(call, "span") && view->span <= 0)
        return fail(err, FAULT_INVALID, "`span` must be above 0");
    return fmax(view->span, fmax(fabs(view->centre.x), fabs(view->centre.y))) <= UNITS_MAX ||
           fail(err, FAULT_PAST_LIMIT, "the limit for `x`, `y` and `span` is %g", UNITS_MAX);
}

static struct view view_in_world(const struct call *call)
{
    struct view view = ((const struct view_call *)call->state)->view;
    view.span = view.span ? view.span : map_minimap_span(call->map, call->season.scale);
    return view;
}

static void send_view(struct call *call, struct image image, struct minimap_markers *markers)
{
    const struct view_call *state = call->state;
    if (state->markers.are_drawn)
        paint_markers(call->painter, image, markers);
    if (state->is_round)
        minimap_mask_round(image);
    struct picture *picture = picture_new(call->painter, &call->season, (struct window){0}, image);
    reply_picture_take(call, picture);
    call->request.reply_bytes = picture->size;
    /* Markers move, so `max_age` is not for them. */
    if (state->markers.are_drawn || state->markers.follow)
        call->caching = CACHE_REVALIDATE;
    if (markers->has_omissions)
        reply_header(&call->request, "X-Markers-Omitted", "1");
}

static void draw_view(struct call *call, struct reader *reader)
{
    const struct view_call *state = call->state;
    struct minimap_markers markers = {.view = view_in_world(call), .is_round = state->is_round};
    if (view_markers_gather(call, reader->db, &state->markers, &markers)) {
        struct image image =
            paint_minimap(call->painter, &call->season, &state->scene, markers.view);
        /* The snapshot ends here, so that it holds up no checkpoint. */
        if (db_end(reader->db, &call->fault))
            send_view(call, image, &markers);
    }
    minimap_markers_clear(&markers);
}

static bool queue_view(struct call *call, struct fault *err)
{
    struct view_call *state = call->state;
    if (!scene_of_call(call, &state->scene, err))
        return false;
    call_open_supply(call, 1);
    size_t pixels = (size_t)state->view.width * state->view.height;
    if (pixels <= SMALL_VIEW_PIXELS)
        return call_read_as(READ_VIEWS, call, draw_view, NULL, err);
    /* A large view gets its room first, so that none is drawn only to be refused. */
    call->request.share = (struct http_share){&call->service->large_view_bytes, "large views"};
    return http_reserve(&call->request, pixels * sizeof(pixel), err) &&
           call_read_as(READ_LARGE_VIEWS, call, draw_view, NULL, err);
}

static void choose_floor(struct call *call, struct reader *reader)
{
    view_choose_floor(call, reader->db, &((struct view_call *)call->state)->markers);
}

bool get_view(struct call *call, struct fault *err)
{
    struct view_call *state = CALL_STATE(call, struct view_call, NULL);
    if (!marker_options_parse(call, &state->markers, err) ||
        !(state->markers.follow || require_centre(call, err)) ||
        !parse_view(call, VIEW_SIDE_MAX, &state->view, err) ||
        !(state->markers.turns_with_heading ||
          parameter_number(call, "rotation", &state->view.rotation, err)) ||
        !parameter_either(call, "shape", "square", "round", &state->is_round, err))
        return false;
    if (state->markers.follow && !parameter(call, "layers"))
        return call_read_as(READ_VIEWS, call, choose_floor, queue_view, err);
    return queue_view(call, err);
}

static void list_cover(struct call *call, struct reader *reader)
{
    (void)reader;
    struct view_call *state = call->state;
    state->rules.scale = call->season.scale;
    tile_list tiles = {0};
    view_cover(view_in_world(call), state->rules, &tiles);
    json_t *listed = json_array();
    list_each (tile, &tiles)
        json_append_take(&listed, json_pack("[iii]", tile->level, tile->x, tile->y));
    free(tiles.items);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:i, s:o}", "level", view_level(view_in_world(call), state->rules),
                              "tiles", listed));
}

bool get_cover(struct call *call, struct fault *err)
{
    struct view_call *state = CALL_STATE(call, struct view_call, NULL);
    state->rules.max_tiles = TILES_DEFAULT;
    return require_centre(call, err) && parse_view(call, COVER_SIDE_MAX, &state->view, err) &&
           parameter_either(call, "turning", "0", "1", &state->rules.is_turning, err) &&
           parameter_integer(call, "max_tiles", 1, TILES_MAX, &state->rules.max_tiles, err) &&
           call_read_as(READ_LISTS, call, list_cover, NULL, err);
}
