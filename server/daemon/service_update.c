#include "server/daemon/service_update.h"

#include "server/config/generators.h"
#include "server/daemon/setup.h"
#include "server/maps/describe.h"

static bool start_generators(const struct service *service, const struct settings *settings,
                             struct fault *err)
{
    generator_specs specs = {0};
    list_each (map, &settings->maps)
        map_list_generators(map, NULL, &specs);
    bool ok = generators_configure(service->generators, &specs, err);
    free(specs.items);
    return ok;
}

static bool holds(const syncer_list *syncers, const struct syncer *syncer)
{
    list_each (own, syncers)
        if (*own == syncer)
            return true;
    return false;
}

static bool gather_syncers(struct service_update *update, const struct service *service,
                           struct fault *err)
{
    list_each (map, &update->settings->maps) {
        if (!map->sources.count)
            continue;
        struct syncer *syncer = service_syncer(service, map->id.text);
        struct sync_plan plan = settings_sync_plan(update->settings, map);
        if (!syncer || !syncer_follows(syncer, &plan))
            syncer = syncer_new(service->store, map->id.text, &plan, err);
        if (!syncer)
            return fail_at(err, "cannot follow the sources of map \"%s\"", map->id.text);
        *list_add(&update->syncers) = syncer;
    }
    return true;
}

static void describe_maps(void *context, struct txn *txn)
{
    struct service_update *update = context;
    settings_release(update->settings);
    update->settings = maps_describe(update->given, txn->db);
    update->seasons.count = 0;
    list_each (map, &update->settings->maps)
        season_current(txn->db, map->id.text, list_add(&update->seasons));
    maps_record(update->settings, txn->db);
}

static void clear(struct service_update *update)
{
    settings_release(update->settings);
    free(update->seasons.items);
    free(update->syncers.items);
    free(update->replaced.items);
    free(update->links.items);
}

bool service_update_prepare(struct service_update *update, const struct service *service,
                            struct settings *given, struct fault *err)
{
    *update = (struct service_update){.given = given};
    if (setup_maps(service->store, given, err) &&
        writer_run_freeing(service->store->writer, describe_maps, update, err) &&
        gather_syncers(update, service, err) &&
        links_gather(&update->links, service, update->settings, err) &&
        start_generators(service, update->settings, err))
        return true;
    list_each (syncer, &update->syncers)
        if (!holds(&service->syncers, *syncer))
            syncer_free(*syncer);
    links_free_except(&update->links, &service->links);
    clear(update);
    return false;
}

void service_update_apply(struct service_update *update, struct service *service)
{
    list_each (syncer, &service->syncers)
        if (!holds(&update->syncers, *syncer))
            *list_add(&update->replaced) = *syncer;
    service->syncers.count = 0;
    list_each (syncer, &update->syncers)
        *list_add(&service->syncers) = *syncer;
    update->former_links = service->links;
    service->links = (link_list){0};
    list_each (link, &update->links)
        *list_add(&service->links) = *link;
    struct settings *old = service->settings;
    service->settings = settings_retain(update->settings);
    settings_release(old);
    list_each (season, &update->seasons)
        streams_add_map(service->streams, season);
    streams_start_afresh(service->streams);
    service_players_configure(service->players, service->settings);
    scheduler_configure(service->scheduler, service->settings);
}

void service_update_finish(struct service_update *update)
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
