/* The generated layers of all maps, which any thread may look up while a reload replaces them. */
#pragma once

#include "core/tiles/generated_layer.h"

struct generated_layers *generated_layers_new(void);
/* Stop the writer first. */
void generated_layers_free(struct generated_layers *layers);

/* The set keeps a reference of its own. */
void generated_layers_add(struct generated_layers *layers, struct generated_layer *layer);
void generated_layers_remove(struct generated_layers *layers, struct generated_layer *layer);
/* Gives a reference, or NULL for a layer that is stored. */
struct generated_layer *generated_layers_find(struct generated_layers *layers, const char *map,
                                              const char *name);

/* This function is a change_listener, which must listen before the pool. */
void generated_layers_notice(void *context, const change_list *changes);
