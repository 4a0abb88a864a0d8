/* This route serves marker icons: a map's own, and the built-in ones. */
#include "core/minimap/icon_folder.h"
#include "core/minimap/marker_painter.h"
#include "server/routes/pictures/pictures.h"

#include <stdio.h>

enum {
    SIDE_LEAST = 8,
    SIDE_DEFAULT = 48,
    SIDE_MOST = 256
};

struct icon_call {
    int side;
    char color[sizeof "#rrggbbaa"]; /* "" for the icon's own */
};

static void send_built_in(struct call *call, const struct icon *icon)
{
    const struct icon_call *state = call->state;
    struct image image =
        paint_icon(call->painter, icon, state->color[0] ? state->color : icon->color, state->side);
    reply_picture_take(call, picture_new(call->painter, &call->season, (struct window){0}, image));
}

static void read_icon(struct call *call, struct reader *reader)
{
    char *path = icon_folder_find(call->map->icons, call->captures[0]);
    struct buffer png = {0};
    if (path && icon_read(path, &png)) {
        struct etag etag = etag_of(png.bytes, png.size);
        reply_buffer_take(&call->request, MHD_HTTP_OK, "image/png", &png);
        reply_etag(&call->request, etag.text);
        call->caching = CACHE_BY_MAP;
    } else if (icon_named(call->captures[0]))
        send_built_in(call, icon_named(call->captures[0]));
    else
        (void)db_fail(reader->db, FAULT_NOT_FOUND,
                      "no icon of that name is built in, and the map's icon folder has no PNG "
                      "\"%.80s.png\" of at most 1 MiB",
                      call->captures[0]);
    buffer_clear(&png);
    free(path);
}

bool get_icon(struct call *call, struct fault *err)
{
    struct icon_call *state = CALL_STATE(call, struct icon_call, NULL);
    const char *color = parameter(call, "color");
    state->side = SIDE_DEFAULT;
    if (color && (snprintf(state->color, sizeof state->color, "#%s", color + (*color == '#')) >=
                      (int)sizeof state->color ||
                  !text_is_color(state->color)))
        return fail(err, FAULT_INVALID, "`color` must be like ffcc00");
    return parameter_integer(call, "size", SIDE_LEAST, SIDE_MOST, &state->side, err) &&
           call_read_as(READ_LISTS, call, read_icon, NULL, err);
}
