#include "server/daemon/players.h"

#include <pthread.h>

struct service_players {
    struct store *store;
    pthread_mutex_t lock; /* guards the games */
    LIST(struct game) games;
};

struct service_players *service_players_new(struct store *store)
{
    struct service_players *players = NEW(struct service_players);
    players->store = store;
    pthread_mutex_init(&players->lock, NULL);
    return players;
}

static void clear_games(struct service_players *players)
{
    list_each (game, &players->games)
        free(game->maps.items);
    players->games.count = 0;
}

void service_players_free(struct service_players *players)
{
    if (!players)
        return;
    clear_games(players);
    free(players->games.items);
    free(players);
}

void service_players_configure(struct service_players *players, const struct settings *settings)
{
    pthread_mutex_lock(&players->lock);
    clear_games(players);
    list_each (map, &settings->maps)
        if (name_is(&map->game, map->id.text))
            *list_add(&players->games) = settings_game(settings, map);
    pthread_mutex_unlock(&players->lock);
}

struct presence_job {
    const char *map, *leaver;
    const struct player_report *reports;
    size_t count;
    struct game game;
};

static void apply(void *context, struct txn *txn)
{
    const struct presence_job *job = context;
    for (size_t i = 0; i < job->count; i++)
        presence_report(txn, &job->game, job->map, &job->reports[i]);
    if (job->leaver)
        presence_end(txn, &job->game, job->leaver);
}

static bool run(struct service_players *players, struct presence_job job, struct fault *err)
{
    pthread_mutex_lock(&players->lock);
    list_each (game, &players->games)
        list_each (map, &game->maps)
            if (name_is(&map->id, job.map)) {
                job.game = *game;
                job.game.maps.items = duplicate(game->maps.items, game->maps.count * sizeof *map);
            }
    pthread_mutex_unlock(&players->lock);
    bool ok = job.game.maps.count ? writer_run(players->store->writer, apply, &job, err)
                                  : fail(err, FAULT_NOT_FOUND, "there is no map \"%s\"", job.map);
    free(job.game.maps.items);
    return ok;
}

bool players_report(struct service_players *players, const char *map,
                    const struct player_report *reports, size_t count, struct fault *err)
{
    return run(players, (struct presence_job){map, .reports = reports, .count = count}, err);
}

bool players_leave(struct service_players *players, const char *map, const char *id,
                   struct fault *err)
{
    return run(players, (struct presence_job){map, .leaver = id}, err);
}
