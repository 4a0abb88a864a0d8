#include "server/maps/servers/seven_days.h"

#include "core/base/xml.h"
#include "core/source/7dtd/world.h"
#include "server/maps/servers/properties.h"

#include <pwd.h>
#include <sys/stat.h>

#define USER_DATA ".local/share/7DaysToDie"
/* With this GameWorld, the game makes up the world's name. */
#define RANDOM_WORLD "RWG"

enum {
    CLAIM_SIZE_MAX = 1000,
    NAME_BYTES_MAX = 100
};

struct reading {
    bool is_settings;
    struct properties properties;
};

static void visit_property(void *context, const struct xml_element *element)
{
    struct reading *reading = context;
    const char *name = xml_attribute(element, "name"), *value = xml_attribute(element, "value");
    if (!element->depth)
        reading->is_settings = strcasecmp(element->name, "ServerSettings") == 0;
    else if (element->depth == 1 && name && value)
        properties_add(&reading->properties, name, value);
}

static void add_take(text_list *folders, char *folder)
{
    char *resolved = path_resolve(folder);
    if (!text_list_has(folders, resolved))
        *list_add(folders) = text_copy(resolved);
    free(resolved);
    free(folder);
}

/* A container, or a copy of the server, has the folder at another path than the file says. */
static void add_named(text_list *folders, const struct game_server *server, char *named)
{
    for (char *backslash; (backslash = strchr(named, '\\'));)
        *backslash = '/';
    while (strlen(named) > 1 && text_has_ending(named, "/"))
        named[strlen(named) - 1] = '\0';
    add_take(folders, *named == '/' ? text_copy(named) : path_join(server->folder, named));
    add_take(folders, path_join(server->folder, path_base(named)));
}

static void add_homes(text_list *folders, const struct game_server *server)
{
    struct stat status;
    struct passwd entry, *owner = NULL;
    char strings[4096];
    add_take(folders, path_join(server->folder, USER_DATA));
    add_take(folders, path_join(server->folder, "../" USER_DATA));
    if (stat(server->file, &status) == 0)
        getpwuid_r(status.st_uid, &entry, strings, sizeof strings, &owner);
    const char *homes[] = {getenv("HOME"), owner ? owner->pw_dir : NULL};
    for (size_t i = 0; i < COUNT(homes); i++)
        if (homes[i] && *homes[i])
            add_take(folders, path_join(homes[i], USER_DATA));
}

/* Lists the folders that may hold Saves and GeneratedWorlds, the likeliest first. */
static text_list list_user_folders(const struct game_server *server,
                                   const struct properties *properties)
{
    text_list folders = {0};
    char *named = properties_text(properties, "UserDataFolder");
    if (named)
        add_named(&folders, server, named);
    add_take(&folders, text_copy(server->folder));
    if (!named)
        add_homes(&folders, server);
    free(named);
    return folders;
}

static text_list list_saves_folders(const struct game_server *server,
                                    const struct properties *properties,
                                    const text_list *user_folders)
{
    text_list folders = {0};
    char *named = properties_text(properties, "SaveGameFolder");
    if (named)
        add_named(&folders, server, named);
    list_each (folder, user_folders)
        add_take(&folders, path_join(*folder, "Saves"));
    free(named);
    return folders;
}

static time_t last_saved(const char *save)
{
    struct stat status;
    char *header = path_join(save, "main.ttw");
    time_t time = stat(header, &status) == 0 || stat(save, &status) == 0 ? status.st_mtime : 0;
    free(header);
    return time;
}

/* A `world` of NULL stands for any. */
static text_list list_saves(const char *saves_folder, const char *world, const char *game)
{
    text_list worlds = {0}, saves = {0};
    struct fault ignored;
    folder_list(saves_folder, &worlds, &ignored);
    list_each (name, &worlds) {
        char *folder = path_join(saves_folder, *name);
        char *save = !world || strcasecmp(*name, world) == 0 ? folder_find(folder, game) : NULL;
        if (save)
            *list_add(&saves) = save;
        free(folder);
    }
    text_list_clear(&worlds);
    return saves;
}

static void choose_newest(struct game_server *server, const text_list *saves)
{
    list_each (save, saves)
        if (!server->world || last_saved(*save) > last_saved(server->world))
            text_replace(&server->world, *save);
    if (saves->count > 1)
        *list_add(&server->notes) =
            text_format("of %zu saves with that GameName, the newest is taken: %s", saves->count,
                        server->world);
}

static void find_save(struct game_server *server, const text_list *folders, const char *world,
                      const char *game)
{
    bool is_random = !world || strcasecmp(world, RANDOM_WORLD) == 0;
    for (size_t i = 0; i < folders->count && !server->world; i++) {
        text_list saves = list_saves(folders->items[i], is_random ? NULL : world, game);
        choose_newest(server, &saves);
        text_list_clear(&saves);
    }
    server->has_world = server->world;
    if (server->has_world)
        return;
    char *tried = text_list_join(folders, ", ");
    const char *likeliest = folders->count ? folders->items[0] : server->folder;
    server->world = text_format("%s/%s/%s", likeliest, world ? world : RANDOM_WORLD, game);
    *list_add(&server->notes) = text_format(
        "no save %s/%s that this user can see in %s; start the game once, or add <property "
        "name=\"UserDataFolder\" value=\"<the folder that holds Saves>\"/> to %s",
        is_random ? "*" : world, game, tried, server->file);
    free(tried);
}

static void try_backdrop_take(struct game_server *server, char *folder)
{
    if (!server->backdrop && seven_days_world.recognise(folder))
        server->backdrop = text_copy(folder);
    free(folder);
}

static void find_backdrop(struct game_server *server, const text_list *user_folders)
{
    char *parent = path_parent(server->world);
    const char *world = path_base(parent);
    try_backdrop_take(server, text_format("%s/../../GeneratedWorlds/%s", parent, world));
    list_each (folder, user_folders)
        try_backdrop_take(server, text_format("%s/GeneratedWorlds/%s", *folder, world));
    try_backdrop_take(server, text_format("%s/Data/Worlds/%s", server->folder, world));
    if (!server->backdrop)
        *list_add(&server->notes) = text_format(
            "no preview of the whole world: neither GeneratedWorlds nor Data/Worlds has \"%s\"; "
            "name its folder as a second SOURCE",
            world);
    free(parent);
}

static bool find_world(struct game_server *server, const struct properties *properties,
                       struct fault *err)
{
    char *game = properties_text(properties, "GameName");
    if (!game)
        return fail(err, FAULT_INVALID,
                    "%s names no save; it needs <property name=\"GameName\" value=\"...\"/>",
                    server->file);
    char *world = properties_text(properties, "GameWorld");
    text_list user_folders = list_user_folders(server, properties);
    text_list saves_folders = list_saves_folders(server, properties, &user_folders);
    find_save(server, &saves_folders, world, game);
    if (server->has_world)
        find_backdrop(server, &user_folders);
    text_list_clear(&saves_folders);
    text_list_clear(&user_folders);
    free(world);
    free(game);
    return true;
}

static void find_link(struct game_server *server, const struct properties *properties)
{
    struct link_settings *link = &server->link;
    const char *password = properties_exact(properties, "TelnetPassword");
    server->speaks = LINK_TELNET;
    link->password = password && *password ? text_copy(password) : NULL;
    link->address =
        (struct address){"127.0.0.1", properties_count(properties, "TelnetPort", UINT16_MAX)};
    const char *line = !properties_say(properties, "TelnetEnabled", "true")
                           ? "<property name=\"TelnetEnabled\" value=\"true\"/>"
                       : !link->address.port ? "<property name=\"TelnetPort\" value=\"8081\"/>"
                                             : NULL;
    if (line)
        server->link_advice = text_format("set %s in %s, and restart the game", line, server->file);
    else
        link->protocol = LINK_TELNET;
}

static void find_name_and_claim_size(struct game_server *server,
                                     const struct properties *properties)
{
    char *name = properties_text(properties, "ServerName");
    server->name = name ? text_shorten(name, NAME_BYTES_MAX) : NULL;
    free(name);
    server->claim_size = properties_count(properties, "LandClaimSize", CLAIM_SIZE_MAX);
    if (!server->claim_size)
        *list_add(&server->notes) =
            text_format("no claim size: set <property name=\"LandClaimSize\" value=\"41\"/> in %s "
                        "to a whole number up to %d, or give --claim-size",
                        server->file, CLAIM_SIZE_MAX);
}

bool seven_days_server_read(struct game_server *server, struct fault *err)
{
    struct reading reading = {0};
    bool ok = xml_read(server->file, visit_property, &reading, err) &&
              (reading.is_settings ||
               fail(err, FAULT_INVALID,
                    "%s is not a source, nor a 7 Days to Die server's settings, whose root is "
                    "<ServerSettings>; name the folder of the save or the world",
                    server->file)) &&
              find_world(server, &reading.properties, err);
    if (ok) {
        find_name_and_claim_size(server, &reading.properties);
        find_link(server, &reading.properties);
    }
    properties_clear(&reading.properties);
    return ok;
}
