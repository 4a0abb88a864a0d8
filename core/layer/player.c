#include "core/layer/player.h"

#include <stdio.h>

bool player_id_parse(struct name *id, const char *text, struct fault *err)
{
    size_t length = strlen(text);
    if (!length || length > PLAYER_ID_MAX || strspn(text, NAME_CHARACTERS) != length)
        return fail(err, FAULT_INVALID, "a player's id is 1 to %d of A-Z a-z 0-9 _ . -",
                    PLAYER_ID_MAX);
    *id = name_of(text);
    return true;
}

static struct name layer_of(const char *prefix, const char *id)
{
    struct name layer = {0};
    snprintf(layer.text, sizeof layer.text, "%s%.*s", prefix, PLAYER_ID_MAX, id);
    return layer;
}

struct name player_private_layer(const char *id)
{
    return layer_of(PRIVATE_PREFIX, id);
}

struct name player_shared_layer(const char *id)
{
    return layer_of(SHARED_PREFIX, id);
}

const char *player_of_layer(const char *layer, const char *prefix)
{
    return text_starts_with(layer, prefix) ? layer + strlen(prefix) : NULL;
}
