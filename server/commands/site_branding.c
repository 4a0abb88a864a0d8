#include "server/commands/site_branding.h"

#include "core/store/branding.h"
#include "server/maps/branding/page_head.h"

json_t *site_add_branding(struct site_files *files, struct db *db, const struct map_settings *map,
                          const char *folder)
{
    json_t *branding = branding_load(db, map->game.text);
    for (enum brand_picture which = 0; which < BRAND_PICTURES; which++) {
        const char *name = brand_picture_names[which];
        const char *address = json_string_value(json_object_get(branding, name));
        struct buffer png = branding_load_picture(db, map->game.text, which);
        if (!png.size)
            continue;
        site_files_add_take(files, text_format("%s/%s.png", folder, name), png);
        json_object_set_new(branding, name, json_sprintf("%s/%s", folder, address ? address : ""));
    }
    return branding;
}

struct buffer site_brand_page(const char *page, struct db *db, const struct map_settings *map)
{
    json_t *branding = branding_load(db, map->game.text);
    const char *url = json_string_value(json_object_get(branding, "site_url"));
    char *folder = text_format("%s%smap-%s/", url ? url : "",
                               url && !text_has_ending(url, "/") ? "/" : "", map->id.text);
    struct buffer html = page_with_preview(page, map_name(map), branding, folder);
    free(folder);
    json_decref(branding);
    return html;
}
