/* These routes serve tiles to stock web-map clients. */
#include "core/geo/xyz.h"
#include "core/export/tilejson.h"
#include "server/routes/pictures/generated.h"
#include "server/routes/pictures/pictures.h"

bool get_xyz_tile(struct call *call, struct fault *err)
{
    int64_t place[3];
    struct tile_id tile;
    bool has_border = false;
    if (!captured_integers(call, place, 3, err) ||
        !parameter_either(call, "border", "0", "1", &has_border, err))
        return false;
    if (!xyz_to_tile(place[0], place[1], place[2], &tile))
        return fail(err, FAULT_NOT_FOUND, "z runs from %d to %d, and x and y from 0 to 2^z - 1",
                    XYZ_ZOOM_MIN, XYZ_ZOOM_MAX);
    struct window window = tile_window(tile, has_border ? TILE_BORDER : 0);
    return call_picture(call, (struct framing){.kind = FRAME_WINDOW, .window = window}, err);
}

static void append_encoded(struct buffer *url, const char *before, const char *text,
                           const char *also)
{
    char *encoded = percent_encode(text, also);
    buffer_printf(url, "%s%s", before, encoded);
    free(encoded);
}

/* TileJSON demands an absolute URL. */
static void append_tile_url(const struct call *call, struct buffer *url)
{
    static const char *const passed_on[] = {"layers", "fog", "at", "season", "token"};
    request_append_root(&call->request, url);
    buffer_printf(url, "/maps/%s/xyz/{z}/{x}/{y}.png", call->map->id.text);
    const char *separator = "?";
    for (size_t i = 0; i < COUNT(passed_on); i++)
        if (parameter(call, passed_on[i])) {
            buffer_printf(url, "%s%s", separator, passed_on[i]);
            append_encoded(url, "=", parameter(call, passed_on[i]), " #&+{}");
            separator = "&";
        }
    buffer_append(url, "", 1);
}

static void clear_url(void *url)
{
    buffer_clear(url);
}

static void read_tilejson(struct call *call, struct reader *reader)
{
    (void)reader;
    const struct buffer *url = call->state;
    struct area bounds = paint_bounds(call->painter, &call->season, &call->layers);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    tilejson_new(map_name(call->map), (const char *)url->bytes, bounds));
}

bool get_tilejson(struct call *call, struct fault *err)
{
    append_tile_url(call, CALL_STATE(call, struct buffer, clear_url));
    call_open_supply(call, 0);
    return call_read(call, read_tilejson, err);
}
