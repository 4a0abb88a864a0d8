#include "server/routes/pictures/pictures.h"

#include "core/geo/extent_json.h"
#include "core/tiles/geometry_painter.h"
#include "server/routes/pictures/generated.h"

#include <inttypes.h>

bool scene_of_call(const struct call *call, struct scene *scene, struct fault *err)
{
    scene->map = call->map->id;
    scene->choice = call->choice;
    scene->soft_fog = false;
    scene->layers.count = call->layers.count;
    memcpy(scene->layers.names, call->layers.names, call->layers.count * sizeof(struct name));
    return parameter_either(call, "fog", "hard", "soft", &scene->soft_fog, err);
}

static void release_picture(void *picture)
{
    picture_release(picture);
}

void reply_picture_take(struct call *call, struct picture *picture)
{
    struct request *request = &call->request;
    reply_take(request, MHD_HTTP_OK,
               call->route->handle == get_shell ? "application/zlib" : "image/png",
               MHD_create_response_from_buffer_with_free_callback_cls(picture->size, picture->bytes,
                                                                      release_picture, picture));
    reply_etag(request, picture->etag.text);
    char *key = percent_encode(picture->content_key, "");
    reply_header(request, "X-Content-Key", key);
    free(key);
    call->caching = CACHE_BY_MAP;
}

static void describe_overview(struct request *request, const struct picture *picture)
{
    struct window window = picture->window;
    struct extent bounds = area_to_extent(window.area, picture->scale * (1 << window.level));
    json_t *sides = json_extent(bounds);
    char *level = text_format("%d", window.level), *list = json_text(sides);
    list[strlen(list) - 1] = '\0';
    reply_header(request, "X-Map-Level", level);
    /* The header leaves out the list's brackets. */
    reply_header(request, "X-Map-Bounds", list + 1);
    free(list);
    free(level);
    json_decref(sides);
}

static bool send_picture(struct call *call, struct fault *err)
{
    struct picture *picture = call->ask.picture;
    if (!picture) {
        *err = call->fault;
        return false;
    }
    reply_picture_take(call, picture);
    if (call->route->handle == get_overview) {
        describe_overview(&call->request, picture);
        /* The picture may outlast its place in the pool. */
        call->request.reply_bytes = picture->size;
    }
    if (call->ask.is_stale)
        call_mark_stale(call);
    return true;
}

static void return_picture(struct picture_ask *ask)
{
    call_return(CONTAINER(ask, struct call, ask));
}

static bool picture_is_wanted(struct picture_ask *ask)
{
    return call_is_wanted(CONTAINER(ask, struct call, ask), ask->err);
}

bool call_ask_picture(struct call *call, const struct picture_spec *spec, call_step *next)
{
    call->ask = (struct picture_ask){.answered = return_picture,
                                     .is_wanted = picture_is_wanted,
                                     .caller = call_caller(call),
                                     .err = &call->fault};
    call_wait(call, next);
    if (!tiles_ask(call->service->tiles, spec, &call->ask))
        return false;
    call->request.is_waiting = false;
    return true;
}

bool call_picture(struct call *call, struct framing framing, struct fault *err)
{
    struct picture_spec spec;
    spec.framing = framing;
    if (!scene_of_call(call, &spec.scene, err))
        return false;
    spec.scene.soft_fog &= framing.subject == SUBJECT_COLORS;
    return !call_ask_picture(call, &spec, send_picture) || send_picture(call, err);
}

bool tile_of_place(int64_t level, int64_t x, int64_t y, struct tile_id *tile, struct fault *err)
{
    if (!tile_in_range(level, 0, 0))
        return fail(err, FAULT_NOT_FOUND, "levels run from 0, the finest, to %d", LEVEL_MAX);
    int side = PIXEL_LIMIT >> (TILE_SHIFT + level);
    if (!tile_in_range(level, x, y))
        return fail(err, FAULT_NOT_FOUND, "at level %" PRId64 ", x and y run from %d to %d", level,
                    -side, side - 1);
    *tile = (struct tile_id){(int)level, (int32_t)x, (int32_t)y};
    return true;
}

static bool call_tile(struct call *call, enum picture_subject subject, struct fault *err)
{
    int64_t place[3];
    struct tile_id tile;
    bool has_border = true;
    if (!captured_integers(call, place, 3, err) ||
        !parameter_either(call, "border", "0", "1", &has_border, err) ||
        !tile_of_place(place[0], place[1], place[2], &tile, err))
        return false;
    struct window window = tile_window(tile, has_border ? TILE_BORDER : 0);
    return call_picture(
        call, (struct framing){.kind = FRAME_WINDOW, .window = window, .subject = subject}, err);
}

bool get_tile(struct call *call, struct fault *err)
{
    return call_tile(call, SUBJECT_COLORS, err);
}

bool get_heights(struct call *call, struct fault *err)
{
    return call_tile(call, SUBJECT_HEIGHTS, err);
}

bool get_shell(struct call *call, struct fault *err)
{
    int64_t place[2];
    int limit = PIXEL_LIMIT >> SQUARE_SHIFT;
    if (!captured_integers(call, place, 2, err))
        return false;
    if (place[0] < -limit || place[0] >= limit || place[1] < -limit || place[1] >= limit)
        return fail(err, FAULT_NOT_FOUND, "x and y run from %d to %d", -limit, limit - 1);
    struct window window = {0, area_of_cell((int32_t)place[0], (int32_t)place[1], SQUARE_SHIFT)};
    return call_picture(
        call, (struct framing){.kind = FRAME_WINDOW, .window = window, .subject = SUBJECT_BLOCKS},
        err);
}

bool get_overview(struct call *call, struct fault *err)
{
    struct framing framing = {.kind = FRAME_BOUNDS, .max_side = OVERVIEW_SIDE_DEFAULT};
    if (parameter(call, "area"))
        framing.kind = FRAME_AREA;
    return parameter_area(call, &framing.area, err) &&
           parameter_integer(call, "max", 1, OVERVIEW_SIDE_MAX, &framing.max_side, err) &&
           call_picture(call, framing, err);
}
