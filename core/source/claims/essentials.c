/* EssentialsX keeps each warp in a YAML file. */
#include "core/source/claims/format.h"

#include <math.h>

/* New files have the world's UUID as `world`, and its name beside that. */
static bool parse_warp(const struct file_text *text, struct file_content *content,
                       struct fault *err)
{
    json_t *warp = yaml_map_parse(text, err);
    if (!warp)
        return false;
    char *id = file_stem(text->path);
    const char *world = text_at(warp, value_at(warp, "world-name") ? "world-name" : "world");
    struct claim *claim = claim_new(world, id, FIGURE_POINT);
    bool is_whole = *world && *text_at(warp, "name") && isfinite(number_at(warp, "y")) &&
                    claim_add_point(claim, number_at(warp, "x"), number_at(warp, "z"));
    claim_set_text(claim, "name", text_at(warp, "name"));
    claim_set_text(claim, "icon", "spawn");
    json_object_set_new(claim->fields, "height", json_plain_number(number_at(warp, "y")));
    people_add(&claim->owners, value_at(warp, "lastowner"));
    claim_list_add_take(&content->claims, claim);
    free(id);
    json_decref(warp);
    return is_whole || fail(err, FAULT_DAMAGED, "it lacks its name, world or position");
}

static void gather(struct gathering *gathering)
{
    const struct cached_folder *warps =
        gather_folder(gathering, "warps", (const char *[]){".yml", NULL}, parse_warp);
    if (warps->is_missing)
        gather_keep(gathering, NULL);
    folder_each (file, warps)
        gather_content(gathering, file);
}

const struct claim_format essentials_format = {
    "essentials", "EssentialsX", PLACES_LAYER, "warps", "plugins/Essentials", .gather = gather};
