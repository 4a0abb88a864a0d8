#include "core/sync/wipe.h"

#include "core/source/kinds.h"
#include "core/sync/losses.h"
#include "core/sync/verdict.h"

#include <stdio.h>

enum fate {
    FATE_UNTOUCHED,
    FATE_SPARED, /* It has the new identity, and its old land. */
    FATE_REPLACED,
};

/* A peer is a source of another map of the game. */
struct peer {
    struct sync sync;
    struct run run;
    enum fate fate;
};

struct wipe {
    const struct run *run;
    sync_plans plans;
    LIST(struct peer *) peers;
    char key[CONTENT_KEY_MAX + 1];
    bool is_return; /* The key is that of an earlier season. */
};

static sync_plans list_peers(const struct run *run)
{
    const struct sync *sync = run->sync;
    sync_plans plans = {0};
    if (sync->list_peers)
        sync->list_peers(sync, &plans);
    return plans;
}

bool wipe_has_peers(const struct run *run)
{
    sync_plans plans = list_peers(run);
    bool has_any = plans.count;
    sync_plans_clear(&plans);
    return has_any;
}

/* Finds the season that the source's world has had already: an earlier one of its own map, or one
 * that a wipe has started on another map since. */
static bool find_known_season(struct db *db, const struct run *run, bool is_own,
                              struct season *season)
{
    const char *map = run->sync->map.text;
    known_worlds worlds = {0};
    if (!is_own || !text_equal(run->identity.id, run->record.identity.id))
        sources_list_worlds(db, run->identity.id, &worlds);
    bool is_found = false;
    struct season other;
    for (size_t i = 0; i < worlds.count && !is_found; i++)
        is_found = identity_compare(&worlds.items[i].identity, &run->identity) != WORLD_IS_OTHER &&
                   season_with_id(db, worlds.items[i].season, season) &&
                   name_is(&season->map, map) == is_own &&
                   (is_own ? season->is_archived
                           : !season->is_archived && season->id > run->season.id &&
                                 season_previous(db, season, &other) &&
                                 !season_find(db, map, season->content_key, &other));
    free(worlds.items);
    return is_found;
}

bool wipe_has_begun(const struct run *run)
{
    struct db *db = run->sync->reader->db;
    struct season season;
    struct fault ignored; /* The next run asks again. */
    db_begin_read(db);
    bool has_begun = find_known_season(db, run, false, &season);
    return db_end(db, &ignored) && has_begun;
}

/* The game's first map is never spared: its new land may be the last to be uploaded. */
static enum fate judge_peer(const struct run *run, const struct sync_plan *plan, bool is_readable)
{
    const struct source_kind *kind = source_kind_named(run->record.kind.text);
    if (!run->record.id || !kind || !kind->identify)
        return FATE_UNTOUCHED;
    struct census census = is_readable ? census_take(run) : (struct census){0};
    enum kinship kinship = run_kinship(run);
    bool is_other = kinship == WORLD_IS_OTHER || kinship == WORLD_IS_UNIDENTIFIED;
    if (!census.present || (is_other && (census.fresh || census.missing)))
        return plan->starts_seasons ? FATE_REPLACED : FATE_UNTOUCHED;
    return kinship == WORLD_IS_OTHER && !name_is(&plan->map, plan->game.text) ? FATE_SPARED
                                                                              : FATE_UNTOUCHED;
}

static void add_peer(struct wipe *wipe, const struct sync_plan *plan, const struct source *source)
{
    const struct sync *own = wipe->run->sync;
    struct peer *peer = *list_add(&wipe->peers) = NEW(struct peer);
    peer->sync = sync_of_plan(own->store, own->reader, plan);
    peer->sync.source = source;
    peer->sync.may_have_moved = own->may_have_moved;
    peer->sync.backup_time = own->backup_time;
    peer->sync.stopping = own->stopping;
    struct fault ignored; /* Its own run reports it. */
    peer->fate = judge_peer(&peer->run, plan, run_open(&peer->run, &peer->sync, &ignored));
}

static bool is_taken(struct db *db, const struct wipe *wipe)
{
    struct season season;
    bool is_taken = season_find(db, wipe->run->sync->map.text, wipe->key, &season);
    list_each (peer, &wipe->peers)
        is_taken |= (*peer)->fate == FATE_REPLACED &&
                    season_find(db, (*peer)->sync.map.text, wipe->key, &season);
    return is_taken;
}

static void choose_key(struct db *db, struct wipe *wipe)
{
    struct season known;
    wipe->is_return = find_known_season(db, wipe->run, true, &known);
    if (wipe->is_return || find_known_season(db, wipe->run, false, &known)) {
        memcpy(wipe->key, known.content_key, sizeof wipe->key);
        return;
    }
    char date[32];
    time_t start = wipe->run->sync->backup_time ? wipe->run->sync->backup_time : time(NULL);
    strftime(date, sizeof date, "season-%Y-%m-%d", gmtime_r(&start, &(struct tm){0}));
    snprintf(wipe->key, sizeof wipe->key, "%s", date);
    for (int number = 2; is_taken(db, wipe); number++)
        snprintf(wipe->key, sizeof wipe->key, "%s-%d", date, number);
}

/* A map with two sources may have gone on already. */
static void go_on(struct txn *txn, const struct sync *sync, const char *key)
{
    struct season season;
    if (!season_find(txn->db, sync->map.text, key, &season)) {
        season_start(txn, sync->map.text, key, sync->season_rules);
        return;
    }
    season_follow(txn, &season, sync->season_rules->keeps_history);
    season_show(txn, &season);
}

static void spare(struct txn *txn, const struct run *run)
{
    struct season season = run->season;
    struct source_record record = run_identified_record(run);
    record.standing = STANDING_SPARED;
    run_save_record(run, txn, &record);
    losses_take_moment(run, txn, &season, "At the game's wipe");
}

static void switch_maps(void *context, struct txn *txn)
{
    struct wipe *wipe = context;
    run_check_record(wipe->run, txn);
    list_each (peer, &wipe->peers)
        if ((*peer)->fate != FATE_UNTOUCHED)
            run_check_record(&(*peer)->run, txn);
    choose_key(txn->db, wipe);
    list_each (peer, &wipe->peers)
        if ((*peer)->fate == FATE_SPARED)
            spare(txn, &(*peer)->run);
    go_on(txn, wipe->run->sync, wipe->key);
    list_each (peer, &wipe->peers)
        if ((*peer)->fate == FATE_REPLACED)
            go_on(txn, &(*peer)->sync, wipe->key);
}

static void log_switch(const struct wipe *wipe, const struct run *run)
{
    const char *map = run->sync->map.text;
    log_info("%s holds %s world, so map %s has %s the season \"%s\"; \"%s\" is kept, and POST "
             "/maps/%s/content-keys/undo goes back to it",
             wipe->run->source.path, wipe->is_return ? "an earlier" : "a new", map,
             wipe->is_return ? "returned to" : "started", wipe->key, run->season.content_key, map);
}

bool wipe_start_season(const struct run *run, struct fault *err)
{
    struct wipe wipe = {run, .plans = wipe_has_begun(run) ? (sync_plans){0} : list_peers(run)};
    list_each (plan, &wipe.plans)
        list_each (source, &plan->sources)
            add_peer(&wipe, plan, source);
    bool ok = losses_undo(run, err);
    list_each (peer, &wipe.peers)
        ok = ok && ((*peer)->fate != FATE_REPLACED || losses_undo(&(*peer)->run, err));
    ok = ok && writer_run(run->sync->store->writer, switch_maps, &wipe, err);
    if (ok)
        log_switch(&wipe, run);
    list_each (peer, &wipe.peers) {
        if (ok && (*peer)->fate == FATE_REPLACED)
            log_switch(&wipe, &(*peer)->run);
        run_close(&(*peer)->run);
        free(*peer);
    }
    free(wipe.peers.items);
    sync_plans_clear(&wipe.plans);
    return ok;
}
