#include "server/maps/servers/game_server.h"

#include "core/source/source.h"
#include "server/maps/servers/minecraft.h"
#include "server/maps/servers/seven_days.h"

static bool holds(const char *folder, const char *name)
{
    char *path = folder_find(folder, name);
    bool does = path;
    free(path);
    return does;
}

/* Operators keep a copy of the settings with a backup of the world. */
static bool is_world_itself(const char *folder)
{
    return holds(folder, "level.dat") || holds(folder, "region") || holds(folder, "main.ttw") ||
           holds(folder, "Player");
}

/* Panels give the XML file any name, and no kind of source is one such file. */
char *game_server_file(const char *path)
{
    if (!folder_exists(path))
        return (text_has_ending(path, MINECRAFT_SERVER_FILE) || text_has_ending(path, ".xml")) &&
                       file_exists(path)
                   ? text_copy(path)
                   : NULL;
    if (is_world_itself(path))
        return NULL;
    char *file = folder_find(path, MINECRAFT_SERVER_FILE);
    return file ? file : folder_find(path, SEVEN_DAYS_SERVER_FILE);
}

bool game_server_read(struct game_server *server, const char *file, struct fault *err)
{
    *server = (struct game_server){text_copy(file), .folder = path_parent(file)};
    if (!(text_has_ending(file, ".xml") ? seven_days_server_read : minecraft_server_read)(server,
                                                                                          err))
        return false;
    char *mark = path_join(server->folder, PULLED_MARK);
    if (server->speaks && file_exists(mark)) {
        server->link.protocol = LINK_NONE;
        text_replace(&server->link_advice, "this is a copy of a server that runs elsewhere; to "
                                           "link to it, give its address with --game");
    }
    free(mark);
    return true;
}

static int64_t mix_text(int64_t stamp, const char *text)
{
    return stamp_mix(stamp, text ? text : "", text ? strlen(text) + 1 : 1);
}

int64_t game_server_stamp(const struct game_server *server)
{
    const int numbers[] = {server->has_world, server->claim_size, server->link.protocol,
                           server->link.address.port};
    const char *const texts[] = {server->name, server->world, server->backdrop,
                                 server->link.address.host, server->link.password};
    int64_t stamp = stamp_mix(0, numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT(texts); i++)
        stamp = mix_text(stamp, texts[i]);
    list_each (world, &server->extra_worlds)
        stamp = mix_text(stamp, *world);
    return stamp;
}

void game_server_clear(struct game_server *server)
{
    free(server->file);
    free(server->folder);
    free(server->name);
    free(server->world);
    free(server->backdrop);
    free(server->link_advice);
    text_list_clear(&server->extra_worlds);
    text_list_clear(&server->notes);
    link_settings_clear(&server->link);
}
