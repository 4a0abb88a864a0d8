#include "server/daemon/site_update.h"

#include "server/daemon/setup.h"

static bool holds(const syncer_list *syncers, const struct syncer *syncer)
{
    list_each (own, syncers)
        if (*own == syncer)
            return true;
    return false;
}

static bool gather_syncers(struct site_update *update, const struct site *site, struct fault *err)
{
    list_each (map, &update->settings->maps) {
        if (!map->sources.count)
            continue;
        struct syncer *syncer = site_syncer(site, map->id.text);
        struct sync_plan plan = settings_sync_plan(update->settings, map);
        if (!syncer || !syncer_follows(syncer, &plan))
            syncer = syncer_new(site->store, map->id.text, &plan, err);
        if (!syncer)
            return fail_at(err, "cannot follow the sources of map \"%s\"", map->id.text);
        *list_add(&update->syncers) = syncer;
    }
    return true;
}

static void find_worlds(void *context, struct txn *txn)
{
    struct site_update *update = context;
    update->worlds.count = 0;
    list_each (map, &update->settings->maps)
        world_current(txn->db, map->id.text, list_add(&update->worlds));
}

static void clear(struct site_update *update)
{
    free(update->worlds.items);
    free(update->syncers.items);
    free(update->replaced.items);
    free(update->links.items);
}

bool site_update_prepare(struct site_update *update, const struct site *site,
                         struct settings *settings, struct fault *err)
{
    *update = (struct site_update){.settings = settings};
    if (gather_syncers(update, site, err) && links_gather(&update->links, site, settings, err) &&
        setup_maps(site->store, settings, err) &&
        writer_run(site->store->writer, find_worlds, update, err) &&
        generators_configure(site->generators, settings, err))
        return true;
    list_each (syncer, &update->syncers)
        if (!holds(&site->syncers, *syncer))
            syncer_free(*syncer);
    links_free_except(&update->links, &site->links);
    clear(update);
    return false;
}

void site_update_apply(struct site_update *update, struct site *site)
{
    list_each (syncer, &site->syncers)
        if (!holds(&update->syncers, *syncer))
            *list_add(&update->replaced) = *syncer;
    site->syncers.count = 0;
    list_each (syncer, &update->syncers)
        *list_add(&site->syncers) = *syncer;
    update->former_links = site->links;
    site->links = (link_list){0};
    list_each (link, &update->links)
        *list_add(&site->links) = *link;
    struct settings *old = site->settings;
    site->settings = settings_retain(update->settings);
    settings_release(old);
    list_each (world, &update->worlds)
        streams_add_map(site->streams, world);
    streams_start_afresh(site->streams);
    site_players_configure(site->players, site->settings);
    scheduler_configure(site->scheduler, site->settings);
}

void site_update_finish(struct site_update *update)
{
    list_each (syncer, &update->replaced)
        syncer_free(*syncer);
    list_each (syncer, &update->syncers)
        syncer_begin(*syncer);
    links_free_except(&update->former_links, &update->links);
    list_each (link, &update->links)
        link_begin(*link);
    clear(update);
}
