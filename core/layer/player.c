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

/* Both prefixes have a stem of this length. */
#define STEM_LENGTH (sizeof PRIVATE_PREFIX - 2)

/* The first dot ends the floor, so the floor's own become hyphens. A long name is cut to fit. */
struct name player_copy_of(const char *id, const char *floor)
{
    if (text_equal(floor, WORLD_LAYER))
        return player_private_layer(id);
    struct name layer = {0};
    int room = PLAYER_ID_MAX - 1 - (int)strlen(id);
    if (room < 1)
        return layer;
    int length = snprintf(layer.text, sizeof layer.text, "player-%.*s", room, floor);
    for (char *dot; (dot = strchr(layer.text, '.'));)
        *dot = '-';
    snprintf(layer.text + length, sizeof layer.text - length, ".%s", id);
    return layer;
}

static bool has_stem(const char *layer, const char *prefix)
{
    return strncmp(layer, prefix, STEM_LENGTH) == 0 &&
           (layer[STEM_LENGTH] == '.' || (layer[STEM_LENGTH] == '-' && strchr(layer, '.')));
}

bool layer_is_private(const char *layer)
{
    return has_stem(layer, PRIVATE_PREFIX);
}

bool layer_is_shared(const char *layer)
{
    return has_stem(layer, SHARED_PREFIX);
}

const char *layer_owner(const char *layer)
{
    return layer_is_private(layer) || layer_is_shared(layer) ? strchr(layer, '.') + 1 : NULL;
}

static struct name with_stem(const char *layer, const char *prefix)
{
    struct name twin = name_of(layer);
    memcpy(twin.text, prefix, STEM_LENGTH);
    return twin;
}

struct name layer_as_private(const char *layer)
{
    return with_stem(layer, PRIVATE_PREFIX);
}

struct name layer_as_shared(const char *layer)
{
    return with_stem(layer, SHARED_PREFIX);
}

struct name layer_without_floor(const char *layer)
{
    return layer_of(layer_is_shared(layer) ? SHARED_PREFIX : PRIVATE_PREFIX, layer_owner(layer));
}

bool layer_is_copy_of(const char *layer, const char *floor)
{
    return text_equal(layer_as_private(layer).text, player_copy_of(layer_owner(layer), floor).text);
}
