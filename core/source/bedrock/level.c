#include "core/source/bedrock/level.h"

#include "core/source/bedrock/little_nbt.h"
#include "core/source/minecraft/markers/marking.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define LEVEL_FILE "level.dat"
#define LEVEL_BYTES_MAX (16 * MIB)

enum {
    HEADER_BYTES = 8,
    TICKS_A_SECOND = 20,
    UNSET_HEIGHT = 32767
};

static bool read_level(const char *path, struct buffer *copy, struct nbt_value *root,
                       struct fault *err)
{
    struct buffer content = {0};
    bool ok = file_read(path, LEVEL_BYTES_MAX, &content, err);
    struct input in = input_of((struct slice){content.bytes, content.size});
    input_take(&in, HEADER_BYTES);
    *root = little_nbt_take(&in, copy);
    buffer_clear(&content);
    return ok && (root->tag || fail(err, FAULT_DAMAGED, "%s is cut short or damaged", path));
}

static int64_t long_of(struct nbt_value value)
{
    uint64_t high = nbt_number(&value.at, 4);
    return value.tag == NBT_LONG ? (int64_t)(high << 32 | nbt_number(&value.at, 4)) : 0;
}

bool bedrock_identify(const struct source *source, struct identity *identity, struct fault *err)
{
    char *folder = world_of_path(source->path), *path = path_join(folder, LEVEL_FILE);
    struct buffer copy = {0};
    struct nbt_value root = {0};
    bool ok = !file_exists(path) || read_level(path, &copy, &root, err);
    struct nbt_value seed = nbt_member(root, "RandomSeed"), ticks = nbt_member(root, "currentTick");
    if (seed.tag == NBT_LONG)
        snprintf(identity->id, sizeof identity->id, "%" PRId64, long_of(seed));
    if (ticks.tag == NBT_LONG && long_of(ticks) >= 0)
        identity->clock = 1 + long_of(ticks) / TICKS_A_SECOND;
    buffer_clear(&copy);
    free(path);
    free(folder);
    return ok;
}

/* Without a height, the game looks for the ground. */
static bool read_spawn(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    const struct bedrock_world *world = part->shared;
    struct buffer copy = {0};
    struct nbt_value root;
    double position[3];
    bool ok = read_level(part->path, &copy, &root, err);
    if (position_read(root, (const char *[]){"SpawnX", "SpawnY", "SpawnZ"}, position) &&
        position[0] != INT32_MIN) {
        position[1] = position[1] == UNSET_HEIGHT ? NAN : position[1];
        places_add_spawn(&world->places, sink, part, position);
    }
    buffer_clear(&copy);
    return ok;
}

void bedrock_level_survey(struct bedrock_world *world, struct survey *survey)
{
    struct part *part =
        world->view.dimension == DIMENSION_OVERWORLD
            ? survey_add_file(survey, LEVEL_FILE, path_join(world->folder, LEVEL_FILE))
            : NULL;
    if (!part)
        return;
    part->read = read_spawn;
    part->stamp = stamp_mix(part->stamp, &world->settings, sizeof world->settings);
}
