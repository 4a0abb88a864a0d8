#include "core/source/minecraft/folders.h"

#include "core/source/minecraft/anvil.h"

#include <sys/param.h>

/* The old folders are used up to 1.21, and the new from 26.1. A Bukkit server gives each dimension
 * a world folder of its own. */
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
    bool is_itself = !folder && (folder_holds(path, ".mca") || folder_holds(path, ".mcr") ||
                                 folder_holds(path, ".linear"));
    return is_itself ? text_copy(path) : folder;
}

bool regions_are_nether(const char *regions_folder)
{
    return text_has_ending(regions_folder, nether->old_folder) ||
           text_has_ending(regions_folder, nether->new_folder);
}

/* An activity tells when a folder's regions were last saved. The files' own times only settle a
 * tie. */
struct activity {
    size_t regions;
    time_t saved, modified;
};

static struct activity activity_of(const char *folder)
{
    struct activity activity = {0};
    text_list names = {0};
    struct fault ignored;
    if (folder)
        folder_list(folder, &names, &ignored);
    list_each (name, &names) {
        struct stat status;
        char *path = path_join(folder, *name);
        bool is_region = text_has_ending(path, ".mca") || text_has_ending(path, ".linear");
        if (is_region && stat(path, &status) == 0) {
            time_t saved = text_has_ending(path, ".mca") ? anvil_last_save(path) : status.st_mtime;
            activity = (struct activity){activity.regions + 1, MAX(activity.saved, saved),
                                         MAX(activity.modified, status.st_mtime)};
        }
        free(path);
    }
    text_list_clear(&names);
    return activity;
}

static bool is_later(struct activity a, struct activity b)
{
    return a.regions &&
           (!b.regions || (a.saved != b.saved ? a.saved > b.saved : a.modified > b.modified));
}

/* A server that moves to or from Bukkit may leave the dimension behind in its former place. */
static char *live_folder(const char *world, const struct dimension_layout *layout)
{
    char *sibling = text_format("%s%s", world, layout->bukkit_ending);
    char *bukkit = folder_in(sibling, layout), *own = folder_in(world, layout);
    bool takes_own = !bukkit || (own && is_later(activity_of(own), activity_of(bukkit)));
    free(takes_own ? bukkit : own);
    free(sibling);
    return takes_own ? own : bukkit;
}

void find_other_dimensions(const char *world, companion_list *companions)
{
    char *overworld = folder_in(world, &layouts[0]);
    for (const struct dimension_layout *layout = nether;
         overworld && layout < layouts + COUNT(layouts); layout++) {
        char *regions = live_folder(world, layout);
        if (regions && folder_holds(regions, ".mca"))
            *list_add(companions) =
                (struct companion){layout->id, layout->title, path_parent(regions)};
        free(regions);
    }
    free(overworld);
}

/* Returns the dimension's folder in Bukkit's place if this is the game's own, and the reverse. */
static char *other_copy_of(const char *regions, const struct dimension_layout *layout)
{
    const char *inner = text_has_ending(regions, layout->new_folder)   ? layout->new_folder
                        : text_has_ending(regions, layout->old_folder) ? layout->old_folder
                                                                       : NULL;
    if (!inner || strlen(regions) <= strlen(inner))
        return NULL;
    char *world = must(strndup(regions, strlen(regions) - strlen(inner) - 1));
    char *other = text_has_ending(world, layout->bukkit_ending)
                      ? must(strndup(world, strlen(world) - strlen(layout->bukkit_ending)))
                      : text_format("%s%s", world, layout->bukkit_ending);
    char *folder = folder_in(other, layout);
    free(other);
    free(world);
    return folder;
}

void note_other_copy(const char *regions, struct survey *survey)
{
    for (const struct dimension_layout *layout = nether; layout < layouts + COUNT(layouts);
         layout++) {
        char *other = other_copy_of(regions, layout);
        struct activity theirs = activity_of(other);
        if (theirs.regions)
            *list_add(&survey->omissions) = text_format(
                is_later(theirs, activity_of(regions))
                    ? "%s, with %zu regions, is passed over, though the game saved %s there later "
                      "than in %s; name it as the source instead, or move it away"
                    : "%s, with %zu regions, is passed over as an old copy of %s, which is read "
                      "from "
                      "%s; move it away, or name it as a source with a map of its own",
                other, theirs.regions, layout->title, regions);
        free(other);
    }
}
