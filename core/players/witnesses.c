#include "core/players/witnesses.h"

#include "core/layer/player.h"

static bool differs(struct reader *reader, struct difference_query query, struct name layer)
{
    bool may_differ = false;
    for (int i = 0; i < 2; i++)
        may_differ |=
            areas_overlap(layer_find(reader->db, query.seasons[i], layer.text).bounds, query.area);
    struct layer_list layers = {1, {layer}};
    query.layers = &layers;
    query.after = 0;
    while (may_differ) {
        struct difference difference = {0};
        difference_find(reader, &query, &difference);
        free(difference.areas.items);
        if (difference.chunks)
            return true;
        query.after = difference.next;
        may_differ = difference.next;
    }
    return false;
}

void witnesses_list(struct reader *reader, const struct difference_query *query, text_list *ids)
{
    layer_rows layers = {0};
    layers_list_with_deleted(reader->db, query->seasons[0], &layers);
    list_each (layer, &layers) {
        const char *name = layer->name.text;
        if (layer_is_private(name) && !text_list_has(ids, layer_owner(name)) &&
            differs(reader, *query, layer->name))
            *list_add(ids) = text_copy(layer_owner(name));
    }
    free(layers.items);
    text_list_sort(ids);
}
