#include "server/daemon/site.h"

#include "core/store/property.h"
#include "server/daemon/setup.h"
#include "server/daemon/site_update.h"
#include "server/demo/demo.h"
#include "server/demo/explorers.h"

#define RENDER_PATIENCE (10 * SECOND)
#define TICK (200 * MILLISECOND)

static bool start_workers(struct site *site, struct fault *err)
{
    if (!read_queues_start(site->read_queues, site->settings->daemon.workers, site->store->path,
                           err))
        return false;
    site->generated = generated_layers_new();
    site->tiles =
        tiles_new((struct tiles_options){.pool_bytes = site->limits.pool,
                                         .patience = RENDER_PATIENCE,
                                         .tile_workers = site->read_queues[READ_TILES],
                                         .overview_workers = site->read_queues[READ_OVERVIEWS],
                                         .generated = site->generated,
                                         .render = picture_render});
    site->generators = generators_new((struct generators_options){
        site->limits.generator, site->generated, site->tiles, site->streams, site->store->writer});
    writer_listen(site->store->writer, generators_notice, site->generators);
    /* The pool first: whoever hears of a change must get a picture that shows it. */
    writer_listen(site->store->writer, tiles_notice, site->tiles);
    writer_listen(site->store->writer, streams_notice, site->streams);
    return true;
}

static void load_chosen_map(void *context, struct txn *txn)
{
    char *id = property_get(txn->db, DEFAULT_MAP_PROPERTY);
    ((struct site *)context)->chosen_map = name_of(id ? id : "");
    free(id);
}

static bool start_demo(struct site *site, struct fault *err)
{
    const char *map = site->settings->demo_map.text;
    if (!*map)
        return true;
    if (!demo_seed(site->store, map, err))
        return false;
    site->explorers = explorers_start(site->store, map, err);
    return site->explorers;
}

/* The first settings arrive as a reload's do, with nothing to replace. */
static bool apply_first_settings(struct site *site, struct fault *err)
{
    struct site_update update;
    if (!site_update_prepare(&update, site, site->settings, err))
        return false;
    bool ok = start_demo(site, err);
    site_update_apply(&update, site);
    site_update_finish(&update);
    return ok;
}

static bool start(struct site *site, struct fault *err)
{
    site->store = setup_open_store(site->settings, "chunkmap serve", err);
    site->keyring = site->store ? keyring_open(site->store, err) : NULL;
    site->allies = site->keyring ? allies_open(site->store, err) : NULL;
    site->sign_ins = sign_ins_new();
    site->players = site_players_new(site->store);
    site->scheduler = site->allies ? scheduler_start(site->store, err) : NULL;
    return site->scheduler && start_workers(site, err) &&
           writer_run(site->store->writer, load_chosen_map, site, err) &&
           apply_first_settings(site, err);
}

struct site *site_open(struct settings *settings, struct limits limits, struct loop *loop,
                       struct fault *err)
{
    struct site *site = NEW(struct site);
    site->loop = loop;
    site->settings = settings_retain(settings);
    site->limits = limits;
    site->streams = streams_new(loop, err);
    site->address = settings->daemon.address;
    if (site->streams && start(site, err))
        return site;
    site_close(site);
    return NULL;
}

void site_tick(struct site *site)
{
    micros now = clock_now();
    if (now < site->next_tick)
        return;
    site->next_tick = now + TICK;
    tiles_give_up(site->tiles, now);
    streams_review(site->streams);
}

void site_wind_down(struct site *site)
{
    site->is_stopping = true;
    list_each (syncer, &site->syncers)
        syncer_stop(*syncer);
    generators_turn_away(site->generators);
    list_each (link, &site->links)
        link_stop(*link);
    streams_end_all(site->streams);
}

void site_close(struct site *site)
{
    if (!site)
        return;
    links_free_except(&site->links, &(link_list){0});
    explorers_stop(site->explorers);
    scheduler_stop(site->scheduler);
    list_each (syncer, &site->syncers)
        syncer_free(*syncer);
    free(site->syncers.items);
    generators_stop(site->generators);
    read_queues_stop(site->read_queues);
    if (site->store)
        store_close(site->store);
    generators_free(site->generators);
    generated_layers_free(site->generated);
    tiles_free(site->tiles);
    streams_free(site->streams);
    keyring_free(site->keyring);
    allies_free(site->allies);
    sign_ins_free(site->sign_ins);
    site_players_free(site->players);
    settings_release(site->settings);
    free(site);
}

const struct map_settings *site_default_map(const struct site *site)
{
    return settings_default_map(site->settings, site->chosen_map.text);
}

void site_choose_default_map(struct site *site, const struct name *id)
{
    const struct map_settings *before = site_default_map(site);
    site->chosen_map = *id;
    if (site_default_map(site) != before)
        streams_start_afresh(site->streams);
}

struct syncer *site_syncer(const struct site *site, const char *map)
{
    list_each (syncer, &site->syncers)
        if (text_equal(syncer_map(*syncer), map))
            return *syncer;
    return NULL;
}
