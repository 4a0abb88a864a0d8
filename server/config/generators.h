/* A SOURCE that is a URL names a generator. It is read as any source is, and then set apart. Its
 * `named_path` is the template, and its `path` only what may be shown of that. */
#pragma once

#include "server/config/diagnostics.h"
#include "server/config/settings.h"
#include "server/generator/generators.h"

/* Sets a source's paths from a URL, or else as source_set_path() does. */
void source_set_location(struct source *source, const char *text);
bool source_is_generator(const struct source *source);
bool generator_takes(const struct source_option *option);

/* Moves the map's generators out of its sources, checks them, and gives each its layer. */
void generators_plan(struct map_settings *map, struct diagnostics *diagnostics);
/* Gives NULL for a layer that is stored. */
const struct source *map_generator(const struct map_settings *map, const char *layer);
/* Gives the options of a generator's layer, as a generator_spec has them. */
struct generated_options generator_options(const struct map_settings *map,
                                           const struct source *generator);
/* Adds those of the map's generators that draw these layers, or with NULL all. */
void map_list_generators(const struct map_settings *map, const struct layer_list *layers,
                         generator_specs *specs);
