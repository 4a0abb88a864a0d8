#include "server/routes/pictures/known_floors.h"

#include "server/routes/dispatch/access.h"

static bool reads_players_land(const struct call *call)
{
    if (access_role(call))
        list_each (pattern, &call->token->layers)
            if (is_players_layer(*pattern))
                return true;
    return false;
}

layer_rows floors_list_known(const struct call *call, struct db *db, const struct map_settings *map,
                             const struct season *season)
{
    layer_rows floors = floors_list(db, map, season, NULL, NULL);
    size_t kept = 0;
    list_each (floor, &floors)
        if (reads_players_land(call) || access_may_read_markers_on(call, map, floor->name.text))
            floors.items[kept++] = *floor;
    floors.count = kept;
    return floors;
}

const struct layer *floor_shown_by(const layer_rows *floors, const char *layer)
{
    list_each (floor, floors)
        if (is_players_layer(layer) ? layer_is_copy_of(layer, floor->name.text)
                                    : name_is(&floor->name, layer))
            return floor;
    return NULL;
}
