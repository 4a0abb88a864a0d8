#include "core/tiles/tiles.h"

#include "core/base/hash_table.h"
#include "core/base/log.h"
#include "core/tiles/paint_task.h"
#include "core/tiles/pool.h"

#include <pthread.h>

/* A tile waits at most this much longer than one a level coarser. */
#define LEVEL_HANDICAP (10 * MILLISECOND)

/* A queued render has read nothing yet, so changes do not concern it and anyone may join it. */
enum render_state {
    RENDER_QUEUED,
    RENDER_RUNNING,
    /* A change landed meanwhile, so nobody joins, and the picture is old. */
    RENDER_OUTDATED,
    RENDER_OTHER_SEASON, /* Nobody joins, and the picture stays out of the pool. */
};

struct render {
    struct paint_task task;
    struct tiles *tiles;
    struct picture_spec spec;
    struct picture_key key;
    struct picture *picture;
    struct fault fault;
    /* The lock of `tiles` guards the fields below. */
    enum render_state state;
    struct picture_ask *asks; /* The asks are sorted by deadline. */
    struct render *prev, *next;
    UT_hash_handle hh;
};

struct tiles {
    struct tiles_options options;

    pthread_mutex_t lock; /* The lock guards everything below. */
    struct pool pool;
    struct render *renders;  /* Every render is in this list. */
    struct render *joinable; /* Queued and running renders are found here by their key. */
    struct tiles_counts counts;
};

struct tiles *tiles_new(struct tiles_options options)
{
    struct tiles *tiles = NEW(struct tiles);
    tiles->options = options;
    tiles->pool.budget = options.pool_bytes;
    pthread_mutex_init(&tiles->lock, NULL);
    return tiles;
}

void tiles_free(struct tiles *tiles)
{
    if (tiles)
        pool_drop_map(&tiles->pool, NULL);
    free(tiles);
}

static void fall_back(struct tiles *tiles, const struct picture_key *key, struct picture_ask *ask,
                      const struct fault *cause)
{
    struct picture *pooled =
        fault_is_refusal(cause->kind) ? NULL : pool_find(&tiles->pool, key, &ask->is_stale);
    if (pooled) {
        ask->picture = picture_retain(pooled);
        tiles->counts.stale_answers += ask->is_stale;
        return;
    }
    *ask->err = *cause;
    if (!fault_is_refusal(cause->kind))
        ask->err->kind = FAULT_BUSY;
}

static void answer_all(struct picture_ask *asks)
{
    struct picture_ask *ask, *next;
    DL_FOREACH_SAFE (asks, ask, next)
        ask->answered(ask);
}

static void close_to_joiners(struct tiles *tiles, struct render *render, enum render_state state)
{
    if (render->state <= RENDER_RUNNING)
        HASH_DEL(tiles->joinable, render);
    if (render->state < state)
        render->state = state;
}

static void retire(struct tiles *tiles, struct render *render)
{
    close_to_joiners(tiles, render, RENDER_OUTDATED);
    DL_DELETE(tiles->renders, render);
}

/* Returns false if nobody waits for the render any more. */
static bool drop_unwanted(struct render *render, struct picture_ask **dropped)
{
    for (struct picture_ask *ask; (ask = render->asks) && ask->is_wanted && !ask->is_wanted(ask);) {
        DL_DELETE(render->asks, ask);
        DL_APPEND(*dropped, ask);
    }
    return render->asks;
}

static bool begin_render(struct tiles *tiles, struct render *render, uint64_t *caller)
{
    struct picture_ask *dropped = NULL;
    pthread_mutex_lock(&tiles->lock);
    bool wanted = drop_unwanted(render, &dropped);
    render->state = RENDER_RUNNING;
    if (wanted)
        *caller = render->asks->caller;
    else
        retire(tiles, render);
    pthread_mutex_unlock(&tiles->lock);
    answer_all(dropped);
    return wanted;
}

static void finish_render(struct paint_task *task, bool ok)
{
    struct render *render = CONTAINER(task, struct render, task);
    struct tiles *tiles = render->tiles;
    struct picture *picture = render->picture;
    bool is_stale = task->supply && task->supply->is_stale;
    /* A generator's client logs its own failures. */
    bool has_failed = !ok && !(task->supply && task->supply->is_short);
    if (has_failed && !fault_is_refusal(render->fault.kind))
        log_error("cannot draw a picture of map %s: %s", render->key.map.text,
                  render->fault.message);
    pthread_mutex_lock(&tiles->lock);
    tiles->counts.renders++;
    tiles->counts.failures += has_failed;
    if (picture && render->state != RENDER_OTHER_SEASON)
        pool_put(&tiles->pool, &render->key, picture, is_stale || render->state == RENDER_OUTDATED);
    retire(tiles, render);
    struct picture_ask *ask;
    DL_FOREACH (render->asks, ask) {
        if (picture) {
            ask->picture = picture_retain(picture);
            ask->is_stale = is_stale;
            tiles->counts.stale_answers += is_stale;
        } else
            fall_back(tiles, &render->key, ask, &render->fault);
    }
    pthread_mutex_unlock(&tiles->lock);
    answer_all(render->asks);
    picture_release(picture);
    supply_free(task->supply);
    free(render);
}

static bool draw(struct paint_task *task, const struct worker *worker)
{
    struct render *render = CONTAINER(task, struct render, task);
    render->picture = render->tiles->options.render(worker->painter, &render->spec, task->err);
    return render->picture;
}

/* Once the answer is no, the render will fail, so nobody may join it any more. */
static bool is_awaited(struct paint_task *task)
{
    struct render *render = CONTAINER(task, struct render, task);
    struct picture_ask *dropped = NULL;
    pthread_mutex_lock(&render->tiles->lock);
    bool wanted = drop_unwanted(render, &dropped);
    if (!wanted)
        close_to_joiners(render->tiles, render, RENDER_OUTDATED);
    pthread_mutex_unlock(&render->tiles->lock);
    answer_all(dropped);
    return wanted;
}

static int margin_of(const struct framing *framing)
{
    if (framing->kind != FRAME_WINDOW)
        return OVERVIEW_MARGIN;
    return area_width(framing->window.area) > TILE_SIDE ? TILE_BORDER : 0;
}

static void run_render(struct task *task, const struct worker *worker)
{
    struct render *render = CONTAINER(task, struct render, task.task);
    const struct tiles_options *options = &render->tiles->options;
    const struct scene *scene = &render->spec.scene;
    struct supply_request request = {scene->map.text, &scene->layers,
                                     .margin = margin_of(&render->spec.framing)};
    if (!begin_render(render->tiles, render, &request.caller)) {
        free(render);
        return;
    }
    if (options->open_supply)
        render->task.supply = options->open_supply(options->supplier, request);
    paint_task_run(task, worker);
}

static micros tiles_due(int level)
{
    return clock_now() + (LEVEL_MAX - level) * LEVEL_HANDICAP;
}

static struct render *queue_render(struct tiles *tiles, const struct picture_spec *spec,
                                   struct fault *err)
{
    struct render *render = NEW(struct render);
    struct workers *workers = spec->framing.kind == FRAME_WINDOW ? tiles->options.tile_workers
                                                                 : tiles->options.overview_workers;
    render->task =
        (struct paint_task){{.run = run_render, .due = tiles_due(spec->framing.window.level)},
                            workers,
                            .err = &render->fault,
                            .paint = draw,
                            .is_wanted = is_awaited,
                            .finish = finish_render};
    render->tiles = tiles;
    render->spec = *spec;
    picture_key_init(&render->key, spec);
    if (!workers_submit(workers, &render->task.task, err)) {
        free(render);
        return NULL;
    }
    HASH_ADD(hh, tiles->joinable, key, render->key.size, render);
    DL_APPEND(tiles->renders, render);
    return render;
}

/* Returns whether the ask has to wait. */
static bool join_render(struct tiles *tiles, const struct picture_spec *spec,
                        const struct picture_key *key, struct picture_ask *ask)
{
    struct render *render;
    struct fault err;
    HASH_FIND(hh, tiles->joinable, key, key->size, render);
    if (!render)
        render = queue_render(tiles, spec, &err);
    if (!render) {
        fall_back(tiles, key, ask, &err);
        return false;
    }
    ask->deadline = clock_now() + tiles->options.patience;
    DL_APPEND(render->asks, ask);
    return true;
}

bool tiles_ask(struct tiles *tiles, const struct picture_spec *spec, struct picture_ask *ask)
{
    struct picture_key key;
    picture_key_init(&key, spec);
    ask->picture = NULL;
    ask->is_stale = false;
    bool is_old, waits = false;
    pthread_mutex_lock(&tiles->lock);
    struct picture *pooled = pool_find(&tiles->pool, &key, &is_old);
    if (pooled && !is_old) {
        tiles->counts.hits++;
        ask->picture = picture_retain(pooled);
    } else {
        tiles->counts.misses++;
        waits = join_render(tiles, spec, &key, ask);
    }
    pthread_mutex_unlock(&tiles->lock);
    return !waits;
}

void tiles_give_up(struct tiles *tiles, micros now)
{
    struct fault late;
    fault_set(&late, FAULT_BUSY, "the picture was not drawn within the limit of %g seconds",
              (double)tiles->options.patience / SECOND);
    struct picture_ask *given_up = NULL;
    pthread_mutex_lock(&tiles->lock);
    for (struct render *render = tiles->renders; render; render = render->next)
        while (render->asks && render->asks->deadline <= now) {
            struct picture_ask *ask = render->asks;
            DL_DELETE(render->asks, ask);
            DL_APPEND(given_up, ask);
            if (!ask->is_wanted || ask->is_wanted(ask))
                fall_back(tiles, &render->key, ask, &late);
        }
    pthread_mutex_unlock(&tiles->lock);
    answer_all(given_up);
}

static void outdate_renders(struct tiles *tiles, const struct change *const *changes, size_t count)
{
    for (struct render *render = tiles->renders; render; render = render->next)
        for (size_t i = 0; i < count && render->state == RENDER_RUNNING; i++)
            if (picture_key_is_touched(&render->key, picture_key_footprint(&render->key),
                                       changes[i]))
                close_to_joiners(tiles, render, RENDER_OUTDATED);
}

typedef LIST(const struct change *) change_pointers;

static change_pointers pixel_changes(const change_list *changes)
{
    change_pointers shown = {0};
    list_each (change, changes)
        if (change->kind == CHANGE_PIXELS)
            *list_add(&shown) = change;
    return shown;
}

static void mark_old(struct tiles *tiles, const change_list *changes)
{
    change_pointers shown = pixel_changes(changes);
    if (!shown.count)
        return;
    pthread_mutex_lock(&tiles->lock);
    pool_mark_old(&tiles->pool, shown.items, shown.count);
    outdate_renders(tiles, shown.items, shown.count);
    pthread_mutex_unlock(&tiles->lock);
    free(shown.items);
}

size_t tiles_count_touched(struct tiles *tiles, const change_list *changes)
{
    change_pointers shown = pixel_changes(changes);
    pthread_mutex_lock(&tiles->lock);
    size_t touched = pool_count_touched(&tiles->pool, shown.items, shown.count);
    pthread_mutex_unlock(&tiles->lock);
    free(shown.items);
    return touched;
}

struct picture *tiles_find(struct tiles *tiles, const struct picture_key *key, bool *is_old)
{
    pthread_mutex_lock(&tiles->lock);
    struct picture *picture = pool_find(&tiles->pool, key, is_old);
    if (picture)
        picture_retain(picture);
    pthread_mutex_unlock(&tiles->lock);
    return picture;
}

void tiles_keep(struct tiles *tiles, const struct picture_key *key, struct picture *picture,
                bool is_old)
{
    pthread_mutex_lock(&tiles->lock);
    pool_put(&tiles->pool, key, picture, is_old);
    pthread_mutex_unlock(&tiles->lock);
}

void tiles_forget_map(struct tiles *tiles, const char *map)
{
    pthread_mutex_lock(&tiles->lock);
    pool_drop_map(&tiles->pool, map);
    for (struct render *render = tiles->renders; render; render = render->next)
        if (render->state != RENDER_QUEUED && name_is(&render->key.map, map))
            close_to_joiners(tiles, render, RENDER_OTHER_SEASON);
    pthread_mutex_unlock(&tiles->lock);
}

void tiles_notice(void *context, const change_list *changes)
{
    list_each (change, changes)
        if (change->kind == CHANGE_SEASON)
            tiles_forget_map(context, change->season.map.text);
    mark_old(context, changes);
}

struct tiles_counts tiles_count(struct tiles *tiles)
{
    pthread_mutex_lock(&tiles->lock);
    struct tiles_counts counts = tiles->counts;
    counts.evictions = tiles->pool.evictions;
    counts.pool_bytes = tiles->pool.used;
    counts.pool_pictures = tiles->pool.count;
    pthread_mutex_unlock(&tiles->lock);
    return counts;
}
