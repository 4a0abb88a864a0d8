#include "server/daemon/service.h"

#include "core/store/property.h"
#include "server/daemon/setup.h"
#include "server/demo/explorers.h"

#define RENDER_PATIENCE (10 * SECOND)
#define TICK (200 * MILLISECOND)

static bool start_workers(struct service *service, struct fault *err)
{
    if (!read_queues_start(service->read_queues, service->settings->daemon.workers,
                           service->store->path, err))
        return false;
    service->generators = generators_new(service->limits.generator);
    service->tiles =
        tiles_new((struct tiles_options){.pool_bytes = service->limits.pool,
                                         .patience = RENDER_PATIENCE,
                                         .tile_workers = service->read_queues[READ_TILES],
                                         .overview_workers = service->read_queues[READ_OVERVIEWS],
                                         .open_supply = generators_open_supply,
                                         .supplier = service->generators,
                                         .render = picture_render});
    generators_attach(service->generators, service->tiles, service->store->writer);
    writer_listen(service->store->writer, generators_notice, service->generators);
    /* The pool first: whoever hears of a change must get a picture that shows it. */
    writer_listen(service->store->writer, tiles_notice, service->tiles);
    writer_listen(service->store->writer, streams_notice, service->streams);
    return true;
}

static void load_chosen_map(void *context, struct txn *txn)
{
    char *id = property_get(txn->db, DEFAULT_MAP_PROPERTY);
    ((struct service *)context)->chosen_map = name_of(id ? id : "");
    free(id);
}

static bool start(struct service *service, struct fault *err)
{
    service->store = setup_open_store(service->settings, "chunkmap serve", err);
    service->keyring = service->store ? keyring_open(service->store, err) : NULL;
    service->allies = service->keyring ? allies_open(service->store, err) : NULL;
    service->sign_ins = sign_ins_new();
    service->players = service_players_new(service->store);
    service->scheduler = service->allies ? scheduler_start(service->store, err) : NULL;
    return service->scheduler && start_workers(service, err) &&
           writer_run(service->store->writer, load_chosen_map, service, err);
}

struct service *service_open(struct settings *settings, struct limits limits, struct loop *loop,
                             struct fault *err)
{
    struct service *service = NEW(struct service);
    service->loop = loop;
    service->settings = settings_retain(settings);
    service->limits = limits;
    service->streams = streams_new(loop, err);
    service->address = settings->daemon.address;
    if (service->streams && start(service, err))
        return service;
    service_close(service);
    return NULL;
}

void service_tick(struct service *service)
{
    micros now = clock_now();
    if (now < service->next_tick)
        return;
    service->next_tick = now + TICK;
    tiles_give_up(service->tiles, now);
    streams_review(service->streams);
}

void service_wind_down(struct service *service)
{
    service->is_stopping = true;
    list_each (syncer, &service->syncers)
        syncer_stop(*syncer);
    generators_turn_away(service->generators);
    list_each (link, &service->links)
        link_stop(*link);
    streams_end_all(service->streams);
}

void service_close(struct service *service)
{
    if (!service)
        return;
    links_free_except(&service->links, &(link_list){0});
    explorers_stop(service->explorers);
    scheduler_stop(service->scheduler);
    list_each (syncer, &service->syncers)
        syncer_free(*syncer);
    free(service->syncers.items);
    generators_stop(service->generators);
    read_queues_stop(service->read_queues);
    if (service->store)
        store_close(service->store);
    generators_free(service->generators);
    tiles_free(service->tiles);
    streams_free(service->streams);
    keyring_free(service->keyring);
    allies_free(service->allies);
    sign_ins_free(service->sign_ins);
    service_players_free(service->players);
    settings_release(service->settings);
    free(service);
}

const struct map_settings *service_default_map(const struct service *service)
{
    return settings_default_map(service->settings, service->chosen_map.text);
}

void service_choose_default_map(struct service *service, const struct name *id)
{
    const struct map_settings *before = service_default_map(service);
    service->chosen_map = *id;
    if (service_default_map(service) != before)
        streams_start_afresh(service->streams);
}

struct syncer *service_syncer(const struct service *service, const char *map)
{
    list_each (syncer, &service->syncers)
        if (text_equal(syncer_map(*syncer), map))
            return *syncer;
    return NULL;
}
