#include "server/daemon/setup.h"

#include "core/base/log.h"
#include "core/players/rules.h"
#include "core/store/seasons.h"

static void create_maps(void *context, struct txn *txn)
{
    const struct settings *settings = context;
    list_each (map, &settings->maps)
        map_create(txn, map->id.text);
    list_each (map, &settings->maps)
        game_adopt_map(txn, map->game.text, map->id.text);
    name_list stored = {0};
    maps_list(txn->db, &stored);
    if (!stored.count)
        map_create(txn, MAIN_MAP);
    free(stored.items);
}

static void scale_season(void *context, struct txn *txn)
{
    const struct map_settings *map = context;
    struct season season;
    if (season_followed(txn->db, map->id.text, &season))
        season_set_scale(txn, &season, map->scale);
}

bool setup_maps(struct store *store, struct settings *settings, struct fault *err)
{
    if (!writer_run(store->writer, create_maps, settings, err))
        return false;
    /* No reason to stop: the new content key that it asks for needs a running daemon. */
    struct fault refusal;
    list_each (map, &settings->maps)
        if (map->scale && !writer_run(store->writer, scale_season, map, &refusal))
            log_error("%s", refusal.message);
    return true;
}

struct store *setup_open_store(struct settings *settings, const char *holder, struct fault *err)
{
    char *folder = path_parent(settings->db);
    bool has_folder = folder_make(folder, settings->db_is_default ? 0700 : 0777, err);
    free(folder);
    struct store *store = has_folder ? store_open(settings->db, holder, &player_rules, err) : NULL;
    if (store)
        log_info("store: %s", store->path);
    return store;
}
