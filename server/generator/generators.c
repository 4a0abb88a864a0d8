#include "server/generator/generators.h"

#include "core/tiles/tiles.h"
#include "server/generator/template.h"
#include "server/generator/walks.h"

#include <pthread.h>

struct running {
    struct generator *generator;
    struct walks *walks; /* Only a generator of WORLD_LAYER has walks. */
};

typedef LIST(struct running) running_list;

struct generators {
    struct generator_limits limits;
    struct tiles *tiles;
    struct writer *writer;
    pthread_mutex_t lock; /* The lock guards the list. */
    running_list list;
};

struct generators *generators_new(struct generator_limits limits)
{
    struct generators *generators = NEW(struct generators);
    generators->limits = limits;
    pthread_mutex_init(&generators->lock, NULL);
    return generators;
}

void generators_attach(struct generators *generators, struct tiles *tiles, struct writer *writer)
{
    generators->tiles = tiles;
    generators->writer = writer;
}

void generators_free(struct generators *generators)
{
    free(generators);
}

static const struct generated_options *options_of(const struct running *running)
{
    return order_queue_options(generator_queue(running->generator));
}

static bool holds(const running_list *list, const struct running *running)
{
    list_each (own, list)
        if (own->generator == running->generator)
            return true;
    return false;
}

static void forget_pictures(const struct generators *generators, const struct running *running)
{
    if (generators->tiles)
        tiles_forget_map(generators->tiles, options_of(running)->map.text);
}

static void stop_all_but(struct generators *generators, running_list list, const running_list *kept)
{
    list_each (running, &list) {
        if (holds(kept, running))
            continue;
        generator_stop(running->generator);
        walks_stop(running->walks);
        forget_pictures(generators, running);
        generator_free(running->generator);
    }
    free(list.items);
}

static void replace_list(struct generators *generators, running_list list)
{
    pthread_mutex_lock(&generators->lock);
    running_list old = generators->list;
    generators->list = list;
    pthread_mutex_unlock(&generators->lock);
    list_each (running, &list)
        if (!holds(&old, running))
            forget_pictures(generators, running);
    stop_all_but(generators, old, &list);
}

void generators_stop(struct generators *generators)
{
    if (generators)
        replace_list(generators, (running_list){0});
}

void generators_turn_away(struct generators *generators)
{
    list_each (running, &generators->list)
        generator_stop(running->generator);
}

static bool is_same(const struct running *running, const char *template,
                    const struct generated_options *wanted)
{
    const struct generated_options *own = options_of(running);
    struct extent a = own->bounds, b = wanted->bounds;
    return text_equal(generator_template(running->generator), template) &&
           name_is(&own->map, wanted->map.text) && name_is(&own->name, wanted->name.text) &&
           a.west == b.west && a.south == b.south && a.east == b.east && a.north == b.north;
}

static bool keep_or_start(struct generators *generators, struct generator_spec spec,
                          running_list *list, struct fault *err)
{
    list_each (running, &generators->list)
        if (is_same(running, spec.template, &spec.options)) {
            *list_add(list) = *running;
            return true;
        }
    spec.options.tiles = generators->tiles;
    spec.options.writer = generators->writer;
    struct generator *generator =
        generator_start(spec.template, spec.options, generators->limits, err);
    if (!generator)
        return false;
    struct running *running = list_add(list);
    *running = (struct running){.generator = generator};
    if (!generators->writer || !name_is(&spec.options.name, WORLD_LAYER))
        return true;
    running->walks = walks_start(generator_queue(generator), err);
    return running->walks;
}

bool generators_configure(struct generators *generators, const generator_specs *specs,
                          struct fault *err)
{
    running_list list = {0};
    bool ok = true;
    list_each (spec, specs)
        ok = ok && keep_or_start(generators, *spec, &list, err);
    if (ok)
        replace_list(generators, list);
    else
        stop_all_but(generators, list, &generators->list);
    return ok;
}

struct tile_set *generators_open(struct generators *generators, struct supply_request request)
{
    struct tile_set *set = NULL;
    pthread_mutex_lock(&generators->lock);
    list_each (running, &generators->list) {
        const struct generated_options *options = options_of(running);
        if (!name_is(&options->map, request.map) ||
            !layer_list_has(request.layers, options->name.text))
            continue;
        if (!set)
            set = tile_set_new();
        set->waiter.caller = request.caller;
        set->margin = request.margin;
        tile_set_add(set, generator_queue(running->generator));
    }
    pthread_mutex_unlock(&generators->lock);
    return set;
}

struct supply *generators_open_supply(void *context, struct supply_request request)
{
    struct tile_set *set = generators_open(context, request);
    return set ? &set->supply : NULL;
}

void generators_notice(void *context, const change_list *changes)
{
    struct generators *generators = context;
    pthread_mutex_lock(&generators->lock);
    list_each (running, &generators->list) {
        list_each (change, changes)
            order_queue_notice(generator_queue(running->generator), change);
        if (running->walks)
            walks_notice(running->walks, changes);
    }
    pthread_mutex_unlock(&generators->lock);
}

generator_reports generators_report(struct generators *generators, const char *map)
{
    generator_reports reports = {0};
    pthread_mutex_lock(&generators->lock);
    list_each (running, &generators->list) {
        const struct generated_options *options = options_of(running);
        if (!map || name_is(&options->map, map))
            *list_add(&reports) =
                (struct generator_report){options->map, options->name,
                                          template_origin(generator_template(running->generator)),
                                          generator_status(running->generator)};
    }
    pthread_mutex_unlock(&generators->lock);
    return reports;
}

void generator_reports_clear(generator_reports *reports)
{
    list_each (report, reports) {
        free(report->origin);
        free(report->status.error);
    }
    free(reports->items);
}
