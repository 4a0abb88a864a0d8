#include "core/source/claims/world_names.h"

enum {
    WORLD_DEPTH_MAX = 3 /* A world's name may have slashes. */
};

static const struct {
    const char *id, *bukkit_ending, *dynmap_name;
} standard_dimensions[] = {{"minecraft:overworld", "", NULL},
                           {NETHER_ID, "_nether", "DIM-1"},
                           {"minecraft:the_end", "_the_end", "DIM1"}};

static bool holds(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct stat status;
    bool does = stat(path, &status) == 0;
    free(path);
    return does;
}

static bool is_server(const char *folder)
{
    return holds(folder, "server.properties") || holds(folder, "plugins");
}

/* Gives the server's folder above a world's, and the rest of the path as the world's name. */
static char *server_above(const char *world, char **name)
{
    char *folder = text_copy(world);
    for (int depth = 0; depth < WORLD_DEPTH_MAX && strrchr(folder, '/') > folder; depth++) {
        *strrchr(folder, '/') = '\0';
        if (is_server(folder)) {
            *name = text_copy(world + strlen(folder) + 1);
            return folder;
        }
    }
    free(folder);
    return NULL;
}

/* Looks for the link to the world in the folder that was named, and in the one above that. */
static char *server_linking_to(const char *world, const char *named_path, char **name)
{
    char *folder = is_server(named_path) ? text_copy(named_path) : path_parent(named_path);
    text_list entries = {0};
    struct fault ignored;
    if (is_server(folder))
        folder_list(folder, &entries, &ignored);
    list_each (entry, &entries) {
        char *path = path_join(folder, *entry);
        if (!*name && files_are_same(path, world))
            *name = text_copy(*entry);
        free(path);
    }
    text_list_clear(&entries);
    if (!*name)
        text_replace(&folder, NULL);
    return folder;
}

static void add_take(text_list *names, char *name)
{
    if (!name || text_list_has(names, name))
        free(name);
    else
        *list_add(names) = name;
}

/* `level` is the name of the world's folder. A plugin's own world may hold only a Nether or an End,
 * and then gives that its name. */
static void add_names(text_list *names, const struct dimension_home *home, const char *level)
{
    for (size_t i = 0; i < COUNT(standard_dimensions); i++)
        if (text_equal(home->id, standard_dimensions[i].id)) {
            add_take(names, text_format("%s%s", level, standard_dimensions[i].bukkit_ending));
            if (holds(home->main_world, "region") || holds(home->main_world, "dimensions"))
                add_take(names, text_copy(standard_dimensions[i].dynmap_name));
            else if (text_equal(home->world, home->main_world))
                add_take(names, text_copy(level));
            return;
        }
    char *flat = text_copy(home->id);
    for (char *mark; (mark = strpbrk(flat, ":/"));)
        *mark = '_';
    add_take(names, text_format("%s_%s", level, flat));
    add_take(names, flat);
    if (text_starts_with(home->id, "minecraft:"))
        add_take(names, text_copy(strchr(home->id, ':') + 1));
}

/* Bukkit can be told to keep all worlds in a folder, which is then no part of their names. */
struct world_names world_names_of(const struct dimension_home *home, const char *named_path)
{
    char *level = NULL;
    struct world_names names = {.server = server_above(home->main_world, &level)};
    if (!names.server && named_path)
        names.server = server_linking_to(home->main_world, named_path, &level);
    add_take(&names.all, text_copy(home->id));
    if (level)
        add_names(&names.all, home, level);
    if (level && text_starts_with(level, "worlds/"))
        add_names(&names.all, home, level + strlen("worlds/"));
    free(level);
    return names;
}

void world_names_clear(struct world_names *names)
{
    free(names->server);
    text_list_clear(&names->all);
}
