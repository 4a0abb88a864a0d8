/* These routes serve the logo, the favicon and the preview. Like the map's name, they are no
 * secret.
 */
#include "core/base/etag.h"
#include "core/store/branding.h"
#include "server/maps/branding/preview.h"
#include "server/routes/dispatch/routes.h"

static void send_png_take(struct call *call, struct buffer *png)
{
    struct etag etag = etag_of(png->bytes, png->size);
    reply_buffer_take(&call->request, MHD_HTTP_OK, "image/png", png);
    reply_etag(&call->request, etag.text);
}

static void read_picture(struct call *call, struct reader *reader)
{
    enum brand_picture which =
        text_equal(call->route->path, "/logo.png") ? BRAND_LOGO : BRAND_FAVICON;
    struct buffer png = branding_load_picture(reader->db, call->map->game.text, which);
    if (png.size)
        send_png_take(call, &png);
    else
        (void)db_fail(reader->db, FAULT_NOT_FOUND, "this map has no %s; the admin page sets one",
                      brand_picture_names[which]);
}

bool get_brand_picture(struct call *call, struct fault *err)
{
    return call_read(call, read_picture, err);
}

static void read_preview(struct call *call, struct reader *reader)
{
    struct buffer png = preview_draw(call->painter, &call->season, call->map,
                                     &call->map->public_layers, AREA_EVERYWHERE);
    if (db_ok(reader->db))
        send_png_take(call, &png);
    buffer_clear(&png);
}

bool get_preview(struct call *call, struct fault *err)
{
    return call_read_as(READ_LARGE_VIEWS, call, read_preview, NULL, err);
}
