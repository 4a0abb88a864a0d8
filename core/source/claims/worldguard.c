/* WorldGuard keeps the regions of each world in one YAML file. */
#include "core/source/claims/format.h"

#include <math.h>

static void add_people(text_list *people, const json_t *domain)
{
    people_add(people, value_at(domain, "unique-ids"));
    people_add(people, value_at(domain, "players"));
    size_t index;
    json_t *group;
    json_array_foreach (value_at(domain, "groups"), index, group) {
        json_t *label =
            json_is_string(group) ? json_sprintf("group %s", json_string_value(group)) : NULL;
        people_add(people, label);
        json_decref(label);
    }
}

static bool add_corner(struct claim *claim, const json_t *corner)
{
    return claim_add_point(claim, floor(number_at(corner, "x")), floor(number_at(corner, "z")));
}

static bool add_corners(struct claim *claim, const json_t *region)
{
    if (claim->figure == FIGURE_BLOCKS)
        return add_corner(claim, value_at(region, "min")) &&
               add_corner(claim, value_at(region, "max"));
    size_t index;
    json_t *point;
    json_array_foreach (value_at(region, "points"), index, point)
        if (!add_corner(claim, point))
            return false;
    return claim->points.count >= 3;
}

static bool add_region(claim_list *claims, const char *world, const char *id, const json_t *region)
{
    const char *type = text_at(region, "type");
    bool is_cuboid = text_equal(type, "cuboid");
    if (!is_cuboid && !text_equal(type, "poly2d"))
        return text_equal(type, "global");
    struct claim *claim = claim_new(world, id, is_cuboid ? FIGURE_BLOCKS : FIGURE_BLOCK_POLYGON);
    if (!add_corners(claim, region)) {
        claim_release(claim);
        return false;
    }
    claim_set_text(claim, "name", id);
    double low = number_at(region, is_cuboid ? "min/y" : "min-y");
    double high = number_at(region, is_cuboid ? "max/y" : "max-y");
    if (isfinite(low + high))
        claim_set_data_take(claim, "heights",
                            json_pack("[oo]", json_plain_number(low), json_plain_number(high)));
    add_people(&claim->owners, value_at(region, "owners"));
    add_people(&claim->members, value_at(region, "members"));
    claim_list_add_take(claims, claim);
    return true;
}

/* The plugin gives every region these keys, so the last lacks one only if the file is cut. */
static bool ends_whole(const json_t *first, const json_t *last)
{
    static const char *const keys[] = {"priority", "flags", "owners", "members"};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (value_at(first, keys[i]) && !value_at(last, keys[i]))
            return false;
    return true;
}

static bool add_regions(const json_t *regions, const char *world, struct file_content *content,
                        struct fault *err)
{
    const json_t *first = NULL, *last = NULL;
    const char *id;
    json_t *region;
    json_object_foreach ((json_t *)regions, id, region) {
        last = add_region(&content->claims, world, id, region) ? region : NULL;
        if (!last)
            *list_add(&content->skipped) = text_copy(id);
        first = first ? first : region;
    }
    if (!json_is_object(regions))
        return fail(err, FAULT_DAMAGED, "it has no `regions`");
    return !first || (last && ends_whole(first, last)) ||
           fail(err, FAULT_DAMAGED, "its last region is not whole");
}

static bool parse_regions(const struct file_text *text, struct file_content *content,
                          struct fault *err)
{
    static const char above[] = "/WorldGuard/worlds/";
    char *folder = path_parent(text->path);
    const char *world = strstr(folder, above);
    json_t *document = yaml_map_parse(text, err);
    bool ok = document && add_regions(value_at(document, "regions"),
                                      world ? world + strlen(above) : "", content, err);
    json_decref(document);
    free(folder);
    return ok;
}

static bool parse_config(const struct file_text *text, struct file_content *content,
                         struct fault *err)
{
    json_t *config = yaml_map_parse(text, err);
    content->facts = json_boolean(strcasecmp(text_at(config, "regions/sql/use"), "true") == 0);
    json_decref(config);
    return config;
}

static void gather(struct gathering *gathering)
{
    if (json_is_true(gather_settings(gathering, "config.yml", parse_config))) {
        gather_note_database(gathering, "regions.sql.use of config.yml");
        return;
    }
    list_each (world, gathering->world_names) {
        char *path = text_format("worlds/%s/regions.yml", *world);
        gather_file(gathering, path, parse_regions);
        free(path);
    }
}

const struct claim_format worldguard_format = {
    "worldguard", "WorldGuard", CLAIMS_LAYER, "regions", "plugins/WorldGuard", .gather = gather};
