#include "core/source/7dtd/terrain.h"

#include "core/source/7dtd/lakes.h"
#include "core/source/7dtd/relief.h"
#include "core/source/7dtd/world.h"
#include "core/source/drawing.h"

const struct source_option world_folder_option = {
    .key = "world_folder",
    .flag = "world-folder",
    .type = OPTION_PATH,
    .default_kind = "7dtd-world",
    .help = "where a 7 Days to Die save's heights are (default: the map's)",
    .purpose = "a world folder is for a 7 Days to Die save",
};

static void finish(void *shared, text_list *warnings)
{
    (void)warnings;
    free(((struct save_terrain *)shared)->path);
    free(((struct save_terrain *)shared)->water_path);
    free(shared);
}

static bool find_terrain(const char *folder, struct save_terrain *terrain, struct fault *err)
{
    terrain->path = world_file_find(folder, WORLD_HEIGHTS);
    struct stat status;
    if (!terrain->path || stat(terrain->path, &status) != 0)
        return fail(err, FAULT_NOT_FOUND,
                    "%s has no dtm.raw; copy it from the game's world folder, and gunzip it if it "
                    "is packed",
                    folder);
    if (!world_measure(folder, &terrain->world, &terrain->scale))
        return fail(err, FAULT_DAMAGED, "%s has no sound map_info.xml to tell its size", folder);
    struct relief *relief = relief_open(terrain->path, terrain->world, terrain->scale, err);
    relief_close(relief);
    terrain->stamp = stamp_mix(file_stamp(&status), &terrain->world, sizeof terrain->world);
    terrain->water_path = world_file_find(folder, WORLD_WATER);
    if (terrain->water_path && stat(terrain->water_path, &status) == 0)
        terrain->stamp = stamp_mix(file_stamp(&status), &terrain->stamp, sizeof terrain->stamp);
    return relief;
}

void terrain_survey(const struct source *source, struct survey *survey)
{
    const char *folder = option_text(source->options, &world_folder_option);
    bool is_flat = option_is_on(source->options, &flat_option);
    if (!folder && !is_flat)
        return;
    struct save_terrain *terrain = survey->shared = NEW(struct save_terrain);
    survey->finish = finish;
    struct fault why;
    if (!is_flat && folder_exists(folder))
        *list_add(&survey->folders) = text_copy(folder);
    if (!is_flat && !find_terrain(folder, terrain, &why)) {
        *list_add(&survey->omissions) =
            text_format("the land of %s has no heights, so it stays flat when tilted: %s",
                        source->path, why.message);
        return;
    }
    list_each (part, &survey->parts)
        if (part->layer.text[0]) {
            part->shared = terrain;
            part->stamp = stamp_mix(part->stamp, &terrain->stamp, sizeof terrain->stamp);
        }
}

bool terrain_recognise(const struct part *part, struct sink *sink, uint64_t hash)
{
    const struct save_terrain *terrain = part->shared;
    return sink_recognise(sink,
                          terrain ? (uint64_t)stamp_mix(terrain->stamp, &hash, sizeof hash) : hash);
}

bool terrain_send(const struct part *part, struct sink *sink, struct patch *patch,
                  struct fault *err)
{
    const struct save_terrain *terrain = part->shared;
    patch->sets_geometry = terrain;
    if (!terrain || !terrain->path)
        return sink->take(sink, patch, err);
    struct relief *relief = relief_open(terrain->path, terrain->world, terrain->scale, err);
    bool ok = relief && relief_add_heights(relief, patch, err);
    relief_close(relief);
    if (ok && terrain->water_path)
        lakes_fill(terrain->water_path, terrain->world, patch, sink);
    if (ok)
        return sink->take(sink, patch, err);
    patch_clear(patch);
    return false;
}
