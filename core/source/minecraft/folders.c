#include "core/source/minecraft/folders.h"

/* Up to 1.21, and from 26.1. A Bukkit server gives each dimension a world folder of its own. */
static const struct dimension_layout {
    const char *id, *title, *old_folder, *new_folder, *bukkit_ending;
} layouts[] = {
    {"overworld", "Overworld", "region", "dimensions/minecraft/overworld/region", ""},
    {"nether", "the Nether", "DIM-1/region", "dimensions/minecraft/the_nether/region", "_nether"},
    {"end", "the End", "DIM1/region", "dimensions/minecraft/the_end/region", "_the_end"},
};

static const struct dimension_layout *const nether = &layouts[1];

static char *existing_take(char *folder)
{
    if (!folder_exists(folder))
        text_replace(&folder, NULL);
    return folder;
}

static char *folder_in(const char *world, const struct dimension_layout *layout)
{
    char *folder = existing_take(path_join(world, layout->new_folder));
    return folder ? folder : existing_take(path_join(world, layout->old_folder));
}

char *regions_folder_of(const char *path)
{
    char *folder = NULL;
    for (size_t i = 0; i < COUNT(layouts) && !folder; i++)
        folder = folder_in(path, &layouts[i]);
    bool is_itself = !folder && (folder_holds(path, ".mca") || folder_holds(path, ".mcr"));
    return is_itself ? text_copy(path) : folder;
}

bool regions_are_nether(const char *regions_folder)
{
    return text_has_ending(regions_folder, nether->old_folder) ||
           text_has_ending(regions_folder, nether->new_folder);
}

void find_other_dimensions(const char *world, companion_list *companions)
{
    char *overworld = folder_in(world, &layouts[0]);
    for (const struct dimension_layout *layout = nether;
         overworld && layout < layouts + COUNT(layouts); layout++) {
        char *sibling = text_format("%s%s", world, layout->bukkit_ending),
             *regions = folder_in(sibling, layout);
        regions = regions ? regions : folder_in(world, layout);
        if (regions && folder_holds(regions, ".mca"))
            *list_add(companions) =
                (struct companion){layout->id, layout->title, path_parent(regions)};
        free(regions);
        free(sibling);
    }
    free(overworld);
}
