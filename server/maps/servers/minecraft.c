#include "server/maps/servers/minecraft.h"

#include "server/maps/servers/properties.h"

#include <stdio.h>

#define FORMAT_SIGN "§"
#define DEFAULT_MOTD "A Minecraft Server"

enum {
    EXTRA_WORLDS_MAX = 32,
    NAME_BYTES_MAX = 100,
    UID_BYTES_MAX = 64
};

/* A message of the day has colour codes, and a second line that is no part of the name. */
static char *name_in(const char *motd)
{
    char *plain = text_trim(motd), *end = plain;
    plain[strcspn(plain, "\n")] = '\0';
    for (const char *at = plain; *at; at++)
        if (text_starts_with(at, FORMAT_SIGN))
            at += strlen(FORMAT_SIGN) - !at[strlen(FORMAT_SIGN)];
        else
            *end++ = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    *end = '\0';
    text_mend_utf8(plain);
    char *trimmed = text_trim(plain);
    char *name = *trimmed && !text_equal(trimmed, DEFAULT_MOTD)
                     ? text_shorten(trimmed, NAME_BYTES_MAX)
                     : NULL;
    free(trimmed);
    free(plain);
    return name;
}

static bool has_level(const char *folder)
{
    char *path = path_join(folder, "level.dat");
    bool does = file_exists(path);
    free(path);
    return does;
}

/* Bukkit keeps a world's Nether and End beside it, and they are found with that world. */
static bool is_dimension_of_sibling(const char *folder)
{
    static const char *const endings[] = {"_nether", "_the_end"};
    bool is = false;
    for (size_t i = 0; i < COUNT(endings) && !is; i++)
        if (text_has_ending(folder, endings[i])) {
            char *sibling = must(strndup(folder, strlen(folder) - strlen(endings[i])));
            is = folder_exists(sibling);
            free(sibling);
        }
    return is;
}

static struct buffer uid_of(const char *world)
{
    struct buffer uid = {0};
    struct fault ignored;
    char *path = path_join(world, "uid.dat");
    file_read(path, UID_BYTES_MAX, &uid, &ignored);
    free(path);
    return uid;
}

/* Bukkit loads no two worlds with one uid, so the second is a backup. */
static bool is_copy_of(const char *folder, const char *world)
{
    struct buffer a = uid_of(folder), b = uid_of(world);
    bool is = a.size && a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
    buffer_clear(&a);
    buffer_clear(&b);
    return is;
}

static void find_extra_worlds(struct game_server *server)
{
    text_list names = {0};
    struct fault ignored;
    size_t surplus = 0;
    folder_list(server->folder, &names, &ignored);
    list_each (name, &names) {
        char *folder = path_join(server->folder, *name);
        bool is_world = has_level(folder) && !files_are_same(folder, server->world) &&
                        !is_dimension_of_sibling(folder);
        if (is_world && is_copy_of(folder, server->world))
            *list_add(&server->notes) = text_format(
                "%s gets no map: its uid.dat makes it a copy of the first world", folder);
        else if (is_world && server->extra_worlds.count == EXTRA_WORLDS_MAX)
            surplus++;
        else if (is_world)
            *list_add(&server->extra_worlds) = text_copy(folder);
        free(folder);
    }
    if (surplus)
        *list_add(&server->notes) = text_format(
            "%zu more worlds get no map, past the first %d; a config can name any of them", surplus,
            EXTRA_WORLDS_MAX);
    text_list_clear(&names);
}

/* Returns whether it is Bedrock's. */
static bool find_world(struct game_server *server, const struct properties *properties)
{
    char *level = properties_text(properties, "level-name");
    char *java = level && *level == '/' ? text_copy(level)
                                        : path_join(server->folder, level ? level : "world");
    char *bedrock = text_format("%s/worlds/%s", server->folder, level ? level : "Bedrock level");
    char *database = path_join(bedrock, "db");
    bool is_bedrock = folder_exists(database) ||
                      (!folder_exists(java) && properties_exact(properties, "server-portv6"));
    server->world = text_copy(is_bedrock ? bedrock : java);
    server->has_world = folder_exists(server->world);
    if (!server->has_world)
        *list_add(&server->notes) = text_format(
            "no world at %s or %s; start the game once, or set level-name in %s to the world's "
            "folder. If the game is started with --world or --universe, name that world instead",
            java, bedrock, server->file);
    free(database);
    free(bedrock);
    free(java);
    free(level);
    return is_bedrock;
}

static void find_host(struct address *address, const struct properties *properties)
{
    char *bound = properties_text(properties, "server-ip");
    bool is_everywhere = !bound || text_equal(bound, "0.0.0.0") || text_equal(bound, "::");
    snprintf(address->host, sizeof address->host, "%s", is_everywhere ? "127.0.0.1" : bound);
    free(bound);
}

static void find_link(struct game_server *server, const struct properties *properties)
{
    struct link_settings *link = &server->link;
    const char *password = properties_exact(properties, "rcon.password");
    server->speaks = LINK_RCON;
    link->password = password && *password ? text_copy(password) : NULL;
    link->address.port = properties_count(properties, "rcon.port", UINT16_MAX);
    find_host(&link->address, properties);
    text_list lines = {0};
    if (!properties_say(properties, "enable-rcon", "true"))
        *list_add(&lines) = text_copy("enable-rcon=true");
    if (!link->password)
        *list_add(&lines) = text_copy("rcon.password=<a long secret of your own>");
    if (!link->address.port)
        *list_add(&lines) = text_copy("rcon.port=25575");
    char *joined = text_list_join(&lines, " and ");
    if (lines.count)
        server->link_advice =
            text_format("set %s in %s, and restart the game", joined, server->file);
    else
        link->protocol = LINK_RCON;
    free(joined);
    text_list_clear(&lines);
}

bool minecraft_server_read(struct game_server *server, struct fault *err)
{
    struct properties properties = {0};
    bool ok = properties_read(&properties, server->file, err);
    bool is_bedrock = ok && find_world(server, &properties);
    const char *title = properties_exact(&properties, is_bedrock ? "server-name" : "motd");
    server->name = title ? name_in(title) : NULL;
    if (is_bedrock)
        server->link_advice = text_copy("a Bedrock server has no RCON, so players are where their "
                                        "files last had them");
    else if (ok) {
        find_extra_worlds(server);
        find_link(server, &properties);
    }
    if (server->link.protocol && properties_say(&properties, "online-mode", "false"))
        *list_add(&server->notes) =
            text_copy("online-mode=false: unless a proxy checks names, whoever joins under a "
                      "player's name can sign in to the map as them");
    properties_clear(&properties);
    return ok;
}
