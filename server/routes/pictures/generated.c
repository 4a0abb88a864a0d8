#include "server/routes/pictures/generated.h"

#include "server/config/generators.h"
#include "server/maps/facts.h"

json_t *json_layer_if_generated(const struct call *call, const struct layer *layer)
{
    const struct source *generator = world_generator(call->map, &call->season, layer->name.text);
    return generator ? json_generated_layer(generator, layer,
                                            generator_area(call->map, &call->season, generator),
                                            call->season.scale)
                     : NULL;
}

bool call_check_stored(const struct call *call, struct fault *err)
{
    for (int i = 0; i < call->layers.count; i++)
        if (map_generator(call->map, call->layers.names[i].text))
            return fail(err, FAULT_CONFLICT,
                        "layer \"%s\" comes from a generator and holds no chunks; write to another "
                        "layer, or change what the generator draws and POST /invalidate",
                        call->layers.names[i].text);
    return true;
}
