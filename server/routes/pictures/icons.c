/* This route serves a map's own marker icons. */
#include "core/minimap/icon_folder.h"
#include "server/routes/dispatch/routes.h"

static void read_icon(struct call *call, struct reader *reader)
{
    char *path = icon_folder_find(call->map->icons, call->captures[0]);
    struct buffer png = {0};
    if (path && icon_read(path, &png)) {
        struct etag etag = etag_of(png.bytes, png.size);
        reply_buffer_take(&call->request, MHD_HTTP_OK, "image/png", &png);
        reply_etag(&call->request, etag.text);
        call->caching = CACHE_BY_MAP;
    } else
        (void)db_fail(reader->db, FAULT_NOT_FOUND,
                      "the map's icon folder has no PNG \"%.80s.png\" of at most 1 MiB",
                      call->captures[0]);
    buffer_clear(&png);
    free(path);
}

bool get_icon(struct call *call, struct fault *err)
{
    return call_read_as(READ_LISTS, call, read_icon, NULL, err);
}
