#include "server/site.h"

#include "server/demo/demo.h"
#include "server/demo/explorers.h"
#include "server/setup.h"

enum {
    TILE_QUEUE = 1024,
    LARGE_QUEUE = 32,
    QUERY_QUEUE = 1024,
    QUERY_WORKERS = 2
};

#define RENDER_PATIENCE (10 * SECOND)
#define TICK (200 * MILLISECOND)

static bool start_workers(struct site *site, struct fault *err)
{
    const char *path = site->store->path;
    site->tile_workers = workers_start("tiles", site->settings->workers, TILE_QUEUE, path, err);
    site->large_workers = workers_start("large pictures", 1, LARGE_QUEUE, path, err);
    site->query_workers = workers_start("queries", QUERY_WORKERS, QUERY_QUEUE, path, err);
    site->tiles = tiles_new((struct tiles_options){.pool_bytes = site->settings->limits.pool,
                                                   .patience = RENDER_PATIENCE,
                                                   .tile_workers = site->tile_workers,
                                                   .overview_workers = site->large_workers,
                                                   .render = picture_render});
    /* The pool first: whoever hears of a change must get a picture that shows it. */
    writer_listen(site->store->writer, tiles_notice, site->tiles);
    writer_listen(site->store->writer, streams_notice, site->streams);
    return site->tile_workers && site->large_workers && site->query_workers;
}

static bool start_followers(struct site *site, struct fault *err)
{
    const struct settings *settings = site->settings;
    site->followers = allocate_zeroed(settings->maps.count, sizeof(struct follower *));
    for (size_t i = 0; i < settings->maps.count; i++) {
        const struct map_settings *map = &settings->maps.items[i];
        if (!map->sources.count)
            continue;
        site->followers[i] =
            follower_start(site->store, map->id.text, &map->sources, settings->watches, err);
        if (!site->followers[i])
            return false;
    }
    return true;
}

static void each_follower(struct site *site, void (*act)(struct follower *follower))
{
    for (size_t i = 0; site->followers && i < site->settings->maps.count; i++)
        if (site->followers[i])
            act(site->followers[i]);
}

static void announce_worlds(void *context, struct txn *txn)
{
    const struct settings *settings = context;
    struct world world;
    list_each (map, &settings->maps)
        if (world_current(txn->db, map->id.text, &world))
            txn_record(txn, (struct change){CHANGE_WORLD, .world = world});
}

static bool start_demo(struct site *site, struct fault *err)
{
    const char *map = site->settings->maps.items[0].id.text;
    if (!demo_seed(site->store, map, err))
        return false;
    site->explorers = explorers_start(site->store, map);
    return true;
}

static bool start(struct site *site, struct fault *err)
{
    struct settings *settings = site->settings;
    site->store = setup_open_store(settings, "chunkmap serve", err);
    site->keyring = site->store ? keyring_open(site->store, err) : NULL;
    return site->keyring && start_workers(site, err) &&
           writer_run(site->store->writer, announce_worlds, settings, err) &&
           (!settings->is_demo || start_demo(site, err)) && start_followers(site, err);
}

struct site *site_open(struct settings *settings, struct loop *loop, struct fault *err)
{
    struct site *site = NEW(struct site);
    site->loop = loop;
    site->settings = settings_retain(settings);
    site->streams = streams_new(loop);
    site->address = settings->address;
    if (start(site, err))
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
    each_follower(site, follower_stop);
    streams_end_all(site->streams);
}

void site_close(struct site *site)
{
    if (!site)
        return;
    explorers_stop(site->explorers);
    each_follower(site, follower_free);
    free(site->followers);
    workers_stop(site->tile_workers);
    workers_stop(site->large_workers);
    workers_stop(site->query_workers);
    if (site->store)
        store_close(site->store);
    tiles_free(site->tiles);
    streams_free(site->streams);
    keyring_free(site->keyring);
    settings_release(site->settings);
    free(site);
}

const struct map_settings *site_default_map(const struct site *site)
{
    return &site->settings->maps.items[0];
}

struct follower *site_follower(const struct site *site, const char *map)
{
    const struct map_settings *found = settings_find_map(site->settings, map);
    return found ? site->followers[found - site->settings->maps.items] : NULL;
}
