#include "server/maps/traits.h"

#include "core/store/sources/records.h"

static void take_axes(struct map_settings *map, const struct source_kind *kind)
{
    for (int i = 0; i < 2 && kind->axes[i].sign; i++) {
        if (!map->axes[i].name[0])
            memcpy(map->axes[i].name, kind->axes[i].name, sizeof map->axes[i].name);
        if (!map->axes[i].sign)
            map->axes[i].sign = kind->axes[i].sign;
    }
}

static void leave_sight_to_source(struct map_settings *map)
{
    if (map->explore_radius < 0)
        map->explore_radius = 0;
}

static bool is_named_as_picture(const char *path)
{
    return text_has_ending(path, ".png") || text_has_ending(path, ".jpg") ||
           text_has_ending(path, ".jpeg") || text_has_ending(path, ".webp");
}

void map_take_source_traits(struct map_settings *map, const struct source *source,
                            const struct source_kind *kind)
{
    /* Until it arrives, a source counts as the kind that has most to hide, unless its
     * name rules out a game. */
    map->unknown_sources += !kind;
    if (!kind && is_named_as_picture(source->path))
        return;
    map->is_private |= !kind || kind->is_private;
    if (!kind || kind->knows_sight)
        leave_sight_to_source(map);
    if (!kind)
        return;
    take_axes(map, kind);
    if (source == map->sources.items && !kind->find_companions && !map->server_file)
        map->has_companions = false;
    if (!map->dimension && kind->name_dimension)
        map->dimension = kind->name_dimension(source->path);
}

void map_take_stored_traits(struct map_settings *map, struct db *db)
{
    season_list seasons = {0};
    seasons_list(db, map->id.text, &seasons);
    list_each (season, &seasons)
        for (const struct source_kind *const *kind = source_kinds; *kind; kind++) {
            if (!sources_include_kind(db, season->id, (*kind)->id))
                continue;
            map->is_private |= (*kind)->is_private;
            if (!season->is_current)
                continue;
            take_axes(map, *kind);
            if ((*kind)->knows_sight && !map->sources.count)
                leave_sight_to_source(map);
        }
    free(seasons.items);
}
