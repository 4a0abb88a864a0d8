/* A world's traders, points of interest and spawn points become markers. */
#include "core/source/7dtd/places.h"
#include "core/source/7dtd/prefab_name.h"
#include "core/source/7dtd/world.h"

#include <fnmatch.h>

static const struct place_kind trader = {"traders", "shop", "#ffca28"},
                               spawn = {"spawns", "spawn", "#26a69a"},
                               building = {"places", "building", "#78909c"},
                               home = {"places", "home", "#a1887f"},
                               shop = {"places", "shop", "#5c8fd6"},
                               camp = {"places", "camp", "#7c9a4e"},
                               cave = {"places", "cave", "#8d76b8"},
                               tower = {"places", "tower", "#78909c"};

/* These prefabs get no marker, since no player looks for them. */
static const char *const filler[] = {
    /* what towns are assembled from */
    "rwg_*", "part_*", "*filler*", "*_blk_*", "lot_*", "*parking_lot*", "*_parking", "*field_sm",
    "*field_med", "*field_lg",
    /* roads, and what stands beside them */
    "sign_*", "*_sign", "*_sign_*", "street_*", "streets_*", "*_street_*", "road_*", "roadblock*",
    "bridge_*", "*_bridge", "*_bridge_*", "*_tunnel_*", "culvert*", "bus_*", "*_fence",
    "*_median_*",
    /* ruins and scenery */
    "remnant_*", "*rubble*", "*_waste_*", "deco_*", "*_deco_*", "site_grave*", "site_utility*"};

/* The first pattern that matches gives the kind. Any other prefab is a building. */
static const struct {
    const char *pattern;
    const struct place_kind *kind;
} kinds[] = {
    {"trader_*", &trader},     {"settlement_trader*", &trader},
    {"player_start*", &spawn}, {"store_*", &shop},
    {"gas_station*", &shop},   {"house_*", &home},
    {"*_house_*", &home},      {"cabin*", &home},
    {"trailer*", &home},       {"farm_*", &home},
    {"*_camp*", &camp},        {"survivor_*", &camp},
    {"cave*", &cave},          {"mine_*", &cave},
    {"*_mine", &cave},         {"*tower*", &tower},
};

static bool fits(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

/* Returns NULL for filler. */
static const struct place_kind *kind_of(const char *name)
{
    for (size_t i = 0; i < COUNT(filler); i++)
        if (fits(name, filler[i]))
            return NULL;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (fits(name, kinds[i].pattern))
            return kinds[i].kind;
    return &building;
}

struct listing {
    struct sink *sink;
    const char *layer;
};

/* The id is made of the name and the place, so editing one entry leaves the others' alone. */
static void add(const struct listing *listing, const struct xml_element *element, const char *name,
                const struct place_kind *kind)
{
    if (!xml_attribute(element, "position"))
        sink_warn(listing->sink, "%s, line %lu, is passed over: it has no position", element->path,
                  element->line);
    json_t *fields = place_fields(listing->sink, element, "position", kind);
    if (!fields)
        return;
    char *title = kind == &spawn ? text_copy("Spawn point") : prefab_title(name);
    char *id =
        text_format("%s_%.0f_%.0f", name, place_number(fields, "x"), place_number(fields, "y"));
    json_object_set_new(fields, "discoverable", json_true());
    place_add(listing->sink, element, fields, listing->layer, id, title);
    free(title);
}

static void visit_prefab(void *context, const struct xml_element *element)
{
    const struct listing *listing = context;
    if (!text_equal(element->name, "decoration"))
        return;
    const char *name = xml_attribute(element, "name");
    if (!name || !*name) {
        sink_warn(listing->sink, "%s, line %lu, is passed over: it has no name", element->path,
                  element->line);
        return;
    }
    const struct place_kind *kind = kind_of(name);
    if (kind)
        add(listing, element, name, kind);
}

static void visit_spawn(void *context, const struct xml_element *element)
{
    if (text_equal(element->name, "spawnpoint"))
        add(context, element, "spawn", &spawn);
}

bool prefabs_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err)
{
    return xml_read(part->path, visit_prefab, &(struct listing){sink, source->layer.text}, err);
}

bool spawns_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err)
{
    return xml_read(part->path, visit_spawn, &(struct listing){sink, source->layer.text}, err);
}
