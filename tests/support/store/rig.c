#include "tests/support/store/rig.h"

#include "core/players/rules.h"
#include "core/store/pages/pyramid.h"
#include "core/store/seasons.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock; /* guards everything below */
    pthread_cond_t changed;
    bool holding, failing;
    int unseen_holds;
    LIST(struct window) rendered;
} gate = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* Freed only after the workers have stopped, so that a late answer has somewhere to go. */
static LIST(struct pending *) pendings;

static struct picture *render_at_gate(struct painter *painter, const struct picture_spec *spec,
                                      struct fault *err)
{
    struct picture *picture = picture_render(painter, spec, err);
    pthread_mutex_lock(&gate.lock);
    *list_add(&gate.rendered) = spec->framing.window;
    gate.unseen_holds += gate.holding;
    pthread_cond_broadcast(&gate.changed);
    while (gate.holding)
        pthread_cond_wait(&gate.changed, &gate.lock);
    bool failing = gate.failing;
    pthread_mutex_unlock(&gate.lock);
    if (!failing)
        return picture;
    picture_release(picture);
    fault_set(err, FAULT_SYSTEM, "the test fails this render");
    return NULL;
}

static void set_gate(bool *flag, bool value)
{
    pthread_mutex_lock(&gate.lock);
    *flag = value;
    pthread_cond_broadcast(&gate.changed);
    pthread_mutex_unlock(&gate.lock);
}

void hold_renders(void)
{
    set_gate(&gate.holding, true);
}

void release_renders(void)
{
    set_gate(&gate.holding, false);
}

void fail_renders(bool failing)
{
    set_gate(&gate.failing, failing);
}

void await_held_render(void)
{
    pthread_mutex_lock(&gate.lock);
    while (!gate.unseen_holds)
        pthread_cond_wait(&gate.changed, &gate.lock);
    gate.unseen_holds--;
    pthread_mutex_unlock(&gate.lock);
}

struct window rendered(size_t nth)
{
    pthread_mutex_lock(&gate.lock);
    expect(nth < gate.rendered.count, "there were only %zu renders", gate.rendered.count);
    struct window window = gate.rendered.items[nth];
    pthread_mutex_unlock(&gate.lock);
    return window;
}

static void rig_stop(void *thing)
{
    struct rig *rig = thing;
    release_renders();
    workers_stop(rig->tile_workers);
    workers_stop(rig->overview_workers);
    store_close(rig->store);
    tiles_free(rig->tiles);
    list_each (pending, &pendings) {
        picture_release((*pending)->ask.picture);
        free(*pending);
    }
}

static void run_job(struct rig *rig, void (*apply)(void *, struct txn *), void *context)
{
    struct fault err;
    expect(writer_run(rig->store->writer, apply, context, &err), "%s", err.message);
}

static void create_map(void *context, struct txn *txn)
{
    (void)context;
    map_create(txn, RIG_MAP);
}

static struct workers *start_workers(const char *name, int count, size_t queue_limit)
{
    struct fault err;
    struct workers *workers = workers_start(name, count, queue_limit, "store.db", &err);
    expect(workers, "%s", err.message);
    return workers;
}

/* Into the test's folder, from where it is shown only if the test fails. */
static void divert_log(void)
{
    int log = open("core.log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    expect(log >= 0 && dup2(log, STDERR_FILENO) >= 0, "cannot divert the log: %m");
    close(log);
}

struct rig *rig_start(struct rig_options options)
{
    divert_log();
    struct fault err;
    struct rig *rig = scratch(sizeof *rig);
    rig->store = store_open("store.db", "a test", &player_rules, &err);
    expect(rig->store, "%s", err.message);
    run_job(rig, create_map, NULL);
    size_t queue_limit = options.queue_limit ? options.queue_limit : 1000;
    rig->tile_workers = start_workers("tiles", options.workers ? options.workers : 2, queue_limit);
    rig->overview_workers = start_workers("overviews", 1, queue_limit);
    rig->tiles = tiles_new((struct tiles_options){
        .pool_bytes = options.pool_bytes ? options.pool_bytes : 50 * MIB,
        .patience = 10 * SECOND,
        .tile_workers = rig->tile_workers,
        .overview_workers = rig->overview_workers,
        .render = render_at_gate,
    });
    writer_listen(rig->store->writer, tiles_notice, rig->tiles);
    return at_end(rig_stop, rig);
}

struct writing {
    const char *layer;
    struct chunks chunks;
};

static void write_all(void *context, struct txn *txn)
{
    const struct writing *writing = context;
    struct season season;
    season_current(txn->db, RIG_MAP, &season);
    struct open_layer *layer = layer_open(txn, &season, writing->layer);
    for (size_t i = 0; i < writing->chunks.count; i++)
        layer_write(txn, layer, &writing->chunks.items[i]);
}

void rig_write(struct rig *rig, const char *layer, struct chunks chunks)
{
    run_job(rig, write_all, &(struct writing){layer, chunks});
}

static void switch_to(void *content_key, struct txn *txn)
{
    struct season season;
    if (season_find(txn->db, RIG_MAP, content_key, &season))
        season_show(txn, &season);
    else
        season_start(txn, RIG_MAP, content_key, &(struct season_rules){0});
}

void rig_switch_season(struct rig *rig, const char *content_key)
{
    run_job(rig, switch_to, (void *)content_key);
}

struct picture_spec tile_spec(int level, int32_t x, int32_t y)
{
    return (struct picture_spec){
        .framing.window = tile_window((struct tile_id){level, x, y}, TILE_BORDER),
        .scene = {.map = name_of(RIG_MAP), .layers = {1, {name_of(WORLD_LAYER)}}},
    };
}

static void note_answer(struct picture_ask *ask)
{
    sem_post(&CONTAINER(ask, struct pending, ask)->answered);
}

struct pending *ask_for(struct rig *rig, struct picture_spec spec)
{
    struct pending *pending = NEW(struct pending);
    *list_add(&pendings) = pending;
    pending->ask = (struct picture_ask){.answered = note_answer, .err = &pending->err};
    sem_init(&pending->answered, 0, 0);
    pending->was_immediate = tiles_ask(rig->tiles, &spec, &pending->ask);
    if (pending->was_immediate)
        note_answer(&pending->ask);
    return pending;
}

struct pending *await_answer(struct pending *pending)
{
    sem_wait(&pending->answered);
    sem_post(&pending->answered);
    return pending;
}

struct image await_image(struct pending *pending)
{
    struct picture *picture = await_answer(pending)->ask.picture;
    expect(picture, "no picture: %s", pending->err.message);
    return decode_png((struct bytes){(char *)picture->bytes, picture->size},
                      picture->window.area.west, picture->window.area.south);
}
