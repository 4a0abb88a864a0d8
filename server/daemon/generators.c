#include "server/daemon/generators.h"

#include "core/tiles/tiles.h"
#include "server/config/generators.h"
#include "server/events/streams.h"
#include "server/generator/template.h"
#include "server/generator/walks.h"

#include <pthread.h>

struct running {
    struct generator *generator;
    struct walks *walks; /* Only a generator of WORLD_LAYER has walks. */
};

typedef LIST(struct running) running_list;

struct generators {
    struct generators_options options;
    pthread_mutex_t lock; /* The lock guards the list. */
    running_list list;
};

struct generators *generators_new(struct generators_options options)
{
    struct generators *generators = NEW(struct generators);
    generators->options = options;
    pthread_mutex_init(&generators->lock, NULL);
    return generators;
}

void generators_free(struct generators *generators)
{
    free(generators);
}

static const struct generated_options *options_of(const struct running *running)
{
    return generated_layer_options(generator_layer(running->generator));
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
    tiles_forget_map(generators->options.tiles, options_of(running)->map.text);
}

static void stop_all_but(struct generators *generators, running_list list, const running_list *kept)
{
    list_each (running, &list) {
        if (holds(kept, running))
            continue;
        generated_layers_remove(generators->options.layers, generator_layer(running->generator));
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

static bool keep_or_start(struct generators *generators, const struct map_settings *map,
                          const struct source *source, running_list *list, struct fault *err)
{
    const struct generators_options *service = &generators->options;
    struct generated_options options = generator_options(map, source);
    list_each (running, &generators->list)
        if (is_same(running, source->named_path, &options)) {
            *list_add(list) = *running;
            return true;
        }
    options.tiles = service->tiles;
    options.announce = streams_notice;
    options.audience = service->streams;
    struct generator *generator =
        generator_start(source->named_path, options, service->limits, err);
    if (!generator)
        return false;
    struct running *running = list_add(list);
    *running = (struct running){.generator = generator};
    generated_layers_add(generators->options.layers, generator_layer(generator));
    forget_pictures(generators, running);
    if (!name_is(&source->layer, WORLD_LAYER))
        return true;
    running->walks = walks_start(service->writer, generators->options.layers, map->id.text, err);
    return running->walks;
}

bool generators_configure(struct generators *generators, const struct settings *settings,
                          struct fault *err)
{
    running_list list = {0};
    bool ok = true;
    list_each (map, &settings->maps)
        list_each (source, &map->generators)
            ok = ok && keep_or_start(generators, map, source, &list, err);
    if (ok)
        replace_list(generators, list);
    else
        stop_all_but(generators, list, &generators->list);
    return ok;
}

void generators_notice(void *context, const change_list *changes)
{
    struct generators *generators = context;
    generated_layers_notice(generators->options.layers, changes);
    pthread_mutex_lock(&generators->lock);
    list_each (running, &generators->list)
        if (running->walks)
            walks_notice(running->walks, changes);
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
