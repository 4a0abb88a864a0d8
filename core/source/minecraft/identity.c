#include "core/source/minecraft/identity.h"

#include "core/source/minecraft/anvil.h"
#include "core/source/minecraft/folders.h"
#include "core/source/minecraft/nbt_value.h"

#include <inttypes.h>
#include <stdio.h>

#define SETTINGS_FILE "data/minecraft/world_gen_settings.dat"

enum {
    TICKS_PER_SECOND = 20
};

static bool to_long(struct nbt_value value, int64_t *number)
{
    if (value.tag == NBT_INT)
        *number = nbt_integer(&value.at, NBT_INT);
    else if (value.tag == NBT_LONG) {
        uint64_t high = nbt_number(&value.at, 4);
        *number = (int64_t)(high << 32 | nbt_number(&value.at, 4));
    } else
        return false;
    return !value.at.is_broken;
}

/* Adds what the file says to what the identity lacks. The file need not exist. */
static bool learn(const char *folder, const char *name, struct identity *identity,
                  struct fault *err)
{
    char *path = path_join(folder, name);
    struct buffer plain = {0};
    struct nbt_value root = {0};
    bool ok = !file_exists(path) || nbt_file_read(path, &plain, &root, err);
    struct nbt_value data = nbt_member(root, "Data");
    int64_t seed, ticks;
    if (ok && !identity->id[0] &&
        (to_long(nbt_member(nbt_member(data, "WorldGenSettings"), "seed"), &seed) ||
         to_long(nbt_member(data, "RandomSeed"), &seed) ||
         to_long(nbt_member(nbt_member(root, "data"), "seed"), &seed)))
        snprintf(identity->id, sizeof identity->id, "%" PRId64, seed);
    if (ok && to_long(nbt_member(data, "Time"), &ticks) && ticks >= 0)
        identity->clock = 1 + ticks / TICKS_PER_SECOND;
    buffer_clear(&plain);
    free(path);
    return ok;
}

/* The seed left level.dat in 26.1, and a server may keep one for each dimension since. */
bool minecraft_identify(const struct source *source, struct identity *identity, struct fault *err)
{
    char *regions = regions_folder_of(source->path);
    struct dimension_home home = regions ? dimension_home_of(regions) : (struct dimension_home){0};
    bool ok =
        !home.world || (learn(home.world, "level.dat", identity, err) &&
                        (identity->id[0] || learn(home.folder, SETTINGS_FILE, identity, err)) &&
                        (identity->id[0] || learn(home.world, SETTINGS_FILE, identity, err)));
    dimension_home_clear(&home);
    free(regions);
    return ok;
}

int64_t minecraft_saved_at(const struct part *part)
{
    return anvil_last_save(part->path);
}
