#include "core/tiles/picture_key.h"

void picture_key_init(struct picture_key *key, const struct picture_spec *spec)
{
    const struct scene *scene = &spec->scene;
    key->framing = spec->framing;
    key->choice = scene->choice;
    key->soft_fog = scene->soft_fog;
    key->layer_count = scene->layers.count;
    key->map = scene->map;
    char *end = key->layers;
    for (int i = 0; i < scene->layers.count; i++)
        end = stpcpy(end, scene->layers.names[i].text) + 1;
    *end++ = '\0';
    key->size = (uint32_t)(end - (char *)key);
}

struct area picture_key_footprint(const struct picture_key *key)
{
    return key->framing.kind == FRAME_WINDOW ? window_footprint(key->framing.window)
                                             : AREA_EVERYWHERE;
}

static bool shows_world(const struct picture_key *key, const struct season *season)
{
    return key->choice.moment == season->moment &&
           (key->choice.season ? key->choice.season == season->id
                               : season->is_current && name_is(&key->map, season->map.text));
}

static bool shows_layer(const struct picture_key *key, const char *name)
{
    for (const char *layer = key->layers; *layer; layer += strlen(layer) + 1)
        if (text_equal(layer, name))
            return true;
    return false;
}

bool picture_key_is_touched(const struct picture_key *key, struct area footprint,
                            const struct change *change)
{
    bool shows_fog = key->soft_fog && key->framing.window.level < CHUNK_SHIFT;
    return areas_overlap(footprint, change_reach(change, shows_fog)) &&
           shows_world(key, &change->season) && shows_layer(key, change->layer.text);
}
