#include "core/tiles/generated_layers.h"

#include <pthread.h>

struct generated_layers {
    pthread_mutex_t lock; /* The lock guards the list. */
    LIST(struct generated_layer *) list;
};

struct generated_layers *generated_layers_new(void)
{
    struct generated_layers *layers = NEW(struct generated_layers);
    pthread_mutex_init(&layers->lock, NULL);
    return layers;
}

void generated_layers_free(struct generated_layers *layers)
{
    if (!layers)
        return;
    list_each (layer, &layers->list)
        generated_layer_release(*layer);
    free(layers->list.items);
    free(layers);
}

void generated_layers_add(struct generated_layers *layers, struct generated_layer *layer)
{
    pthread_mutex_lock(&layers->lock);
    *list_add(&layers->list) = generated_layer_retain(layer);
    pthread_mutex_unlock(&layers->lock);
}

void generated_layers_remove(struct generated_layers *layers, struct generated_layer *layer)
{
    pthread_mutex_lock(&layers->lock);
    list_each (own, &layers->list)
        if (*own == layer) {
            *own = layers->list.items[--layers->list.count];
            generated_layer_release(layer);
            break;
        }
    pthread_mutex_unlock(&layers->lock);
}

struct generated_layer *generated_layers_find(struct generated_layers *layers, const char *map,
                                              const char *name)
{
    struct generated_layer *found = NULL;
    pthread_mutex_lock(&layers->lock);
    list_each (layer, &layers->list) {
        const struct generated_options *options = generated_layer_options(*layer);
        if (name_is(&options->map, map) && name_is(&options->name, name))
            found = *layer;
    }
    if (found)
        generated_layer_retain(found);
    pthread_mutex_unlock(&layers->lock);
    return found;
}

void generated_layers_notice(void *context, const change_list *changes)
{
    struct generated_layers *layers = context;
    pthread_mutex_lock(&layers->lock);
    list_each (layer, &layers->list)
        list_each (change, changes)
            generated_layer_notice(*layer, change);
    pthread_mutex_unlock(&layers->lock);
}
