/* These are the map routes of the 7 Days to Die web dashboard and of Alloc's map, which server
 * panels read. */
#include "server/routes/pictures/pictures.h"

#include "core/store/masks/masked_land.h"

#include <sys/param.h>

enum {
    BLOCK_SHIFT = 7,
    BLOCK_SIDE = 1 << BLOCK_SHIFT,
    ZOOM_MAX = 4,
    WORLD_HEIGHT = 255,
    WORLD_STEP_SHIFT = 9
};

bool get_dashboard_tile(struct call *call, struct fault *err)
{
    int64_t place[3];
    if (!captured_integers(call, place, 3, err))
        return false;
    /* A dashboard tile is a quarter of one of ours. */
    if (place[0] < 0 || place[0] > ZOOM_MAX ||
        !tile_in_range(ZOOM_MAX - place[0], place[1] >> 1, place[2] >> 1))
        return fail(err, FAULT_NOT_FOUND,
                    "z runs from 0 to %d, and the tile must lie within %d blocks of the origin",
                    ZOOM_MAX, PIXEL_LIMIT);
    struct window window = {ZOOM_MAX - (int)place[0],
                            area_of_cell((int32_t)place[1], (int32_t)place[2], BLOCK_SHIFT)};
    return call_picture(call, (struct framing){.kind = FRAME_WINDOW, .window = window}, err);
}

bool get_dashboard_map_info(struct call *call, struct fault *err)
{
    (void)err;
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:i, s:i}", "blockSize", BLOCK_SIDE, "maxZoom", ZOOM_MAX));
    return true;
}

/* The game's worlds are squares around the origin. Ours is the least that holds the layers. */
static void read_config(struct call *call, struct reader *reader)
{
    struct area bounds = area_align(masked_layers_bounds(reader->db, &call->season, &call->layers),
                                    WORLD_STEP_SHIFT);
    int reach = MAX(MAX(-bounds.west, bounds.east), MAX(-bounds.south, bounds.north));
    int side = 2 * MAX(reach, 1 << WORLD_STEP_SHIFT);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:{s:b, s:i, s:i, s:{s:i, s:i, s:i}}, s:{s:o}}", "data", "enabled",
                              true, "mapBlockSize", BLOCK_SIDE, "maxZoom", ZOOM_MAX, "mapSize", "x",
                              side, "y", WORLD_HEIGHT, "z", side, "meta", "serverTime",
                              json_time(clock_calendar() / SECOND)));
}

bool get_dashboard_config(struct call *call, struct fault *err)
{
    return call_read(call, read_config, err);
}
