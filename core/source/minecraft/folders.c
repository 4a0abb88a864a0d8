#include "core/source/minecraft/folders.h"

#include "core/source/minecraft/anvil.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/param.h>
#include <xxhash.h>

/* Each map has a thread and a watch, and some mods make a dimension for every player. */
enum {
    ADDED_DIMENSIONS_MAX = 32,
    ID_DEPTH_MAX = 4,
    MAP_ID_MAX = 40
};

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

bool holds_overworld(const char *world)
{
    char *folder = folder_in(world, &layouts[0]);
    bool holds = folder;
    free(folder);
    return holds;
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

char *dimension_id_of_number(int number)
{
    static const char *const ids[] = {NETHER_ID, "minecraft:overworld", "minecraft:the_end"};
    return number >= -1 && number <= 1 ? text_copy(ids[number + 1]) : text_format("DIM%d", number);
}

static bool is_world(const char *folder)
{
    char *path = path_join(folder, "level.dat");
    bool is_there = file_exists(path);
    free(path);
    return is_there;
}

/* Gives the id of the dimension whose folder has this path inside a world, or NULL. Before 1.16, a
 * mod could give its folder any name. */
static char *id_of_inner_path(const char *world, const char *inner)
{
    int64_t number;
    if (text_starts_with(inner, "DIM") && text_to_integer(inner + strlen("DIM"), &number) &&
        number == (int)number)
        return dimension_id_of_number((int)number);
    if (!strchr(inner, '/') && is_world(world))
        return text_copy(inner);
    const char *name = text_starts_with(inner, "dimensions/") ? strchr(inner, '/') + 1 : "";
    const char *slash = strchr(name, '/');
    return slash ? text_format("%.*s:%s", (int)(slash - name), name, slash + 1) : NULL;
}

static char *main_world_of(const char *world, const char *id)
{
    for (int i = 1; i < (int)COUNT(layouts); i++) {
        const char *ending = layouts[i].bukkit_ending;
        if (text_has_ending(world, ending) && text_has_ending(id, ending + 1))
            return must(strndup(world, strlen(world) - strlen(ending)));
    }
    return text_copy(world);
}

struct dimension_home dimension_home_of(const char *regions_folder)
{
    if (!text_equal(path_base(regions_folder), "region"))
        return (struct dimension_home){0};
    struct dimension_home home = {.folder = path_parent(regions_folder)};
    home.world = text_copy(home.folder);
    for (int depth = 0; !home.id && depth < ID_DEPTH_MAX + 2 && !is_world(home.world); depth++) {
        char *parent = path_parent(home.world);
        free(home.world);
        home.world = parent;
        home.id =
            strlen(parent) > 1 ? id_of_inner_path(parent, home.folder + strlen(parent) + 1) : NULL;
    }
    if (!home.id) {
        home.id = dimension_id_of_number(0);
        text_replace(&home.world, home.folder);
    }
    home.main_world = main_world_of(home.world, home.id);
    return home;
}

void dimension_home_clear(struct dimension_home *home)
{
    free(home->id);
    free(home->folder);
    free(home->world);
    free(home->main_world);
}

static bool is_standard(const char *id)
{
    bool found = false;
    for (int number = -1; number <= 1; number++) {
        char *standard = dimension_id_of_number(number);
        found |= text_equal(id, standard);
        free(standard);
    }
    return found;
}

/* The hash keeps apart two ids that are cut or mended alike. */
static struct name map_id_of(const char *id)
{
    struct name name = {0};
    snprintf(name.text, MAP_ID_MAX + 1, "%s", id);
    for (char *c = name.text; (c = strpbrk(c, ":/"));)
        *c = '.';
    if (strlen(id) == strspn(name.text, NAME_CHARACTERS))
        return name;
    for (char *c = name.text; *(c += strspn(c, NAME_CHARACTERS));)
        *c = '_';
    char *hashed = text_format("%.*s-%08x", MAP_ID_MAX - 9, name.text, XXH32(id, strlen(id), 0));
    name = name_of(hashed);
    free(hashed);
    return name;
}

/* "twilightforest:twilight_forest" gives "Twilight Forest". */
static char *title_of(const char *id)
{
    char *title = text_copy(strchr(id, ':') ? strchr(id, ':') + 1 : id);
    for (char *c = title; *c; c++)
        if (*c == '_' || *c == '/')
            *c = ' ';
        else if (c == title || c[-1] == ' ')
            *c = (char)toupper((unsigned char)*c);
    return title;
}

/* A dimension's name may have slashes, so its folder may lie deeper than its namespace's own. */
static void search_dimensions(const char *world, const char *inner, int depth,
                              companion_list *found)
{
    char *folder = path_join(world, inner), *regions = path_join(folder, "region");
    char *id = id_of_inner_path(world, inner);
    text_list names = {0};
    struct fault ignored;
    if (id && folder_exists(regions)) {
        if (!is_standard(id) && !is_world(folder) && folder_holds(regions, ".mca"))
            *list_add(found) = (struct companion){map_id_of(id), title_of(id), text_copy(folder)};
    } else if (depth < ID_DEPTH_MAX)
        folder_list(folder, &names, &ignored);
    list_each (name, &names) {
        char *deeper = path_join(inner, *name);
        search_dimensions(world, deeper, depth + 1, found);
        free(deeper);
    }
    text_list_clear(&names);
    free(id);
    free(regions);
    free(folder);
}

static companion_list added_dimensions(const char *world)
{
    companion_list found = {0};
    text_list names = {0};
    struct fault ignored;
    folder_list(world, &names, &ignored);
    list_each (name, &names)
        search_dimensions(world, *name, text_equal(*name, "dimensions") ? 0 : ID_DEPTH_MAX, &found);
    text_list_clear(&names);
    return found;
}

void note_surplus_dimensions(const char *world, struct survey *survey)
{
    companion_list added = added_dimensions(world);
    if (added.count > ADDED_DIMENSIONS_MAX)
        *list_add(&survey->omissions) =
            text_format("%s has %zu dimensions of datapacks or mods, and only the first %d get "
                        "maps by themselves; a config can name any of them",
                        world, added.count, ADDED_DIMENSIONS_MAX);
    companion_list_clear(&added);
}

void find_other_dimensions(const char *world, companion_list *companions)
{
    char *overworld = folder_in(world, &layouts[0]);
    for (const struct dimension_layout *layout = nether;
         overworld && layout < layouts + COUNT(layouts); layout++) {
        char *regions = live_folder(world, layout);
        if (regions && folder_holds(regions, ".mca"))
            *list_add(companions) = (struct companion){
                name_of(layout->id), text_copy(layout->title), path_parent(regions)};
        free(regions);
    }
    companion_list added = overworld ? added_dimensions(world) : (companion_list){0};
    for (size_t i = 0; i < MIN(added.count, ADDED_DIMENSIONS_MAX); i++) {
        *list_add(companions) = added.items[i];
        added.items[i] = (struct companion){0};
    }
    companion_list_clear(&added);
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
