#include "server/config/link_settings.h"

#include "server/config/settings.h"

enum {
    PASSWORD_MAX = 1000 /* It has to fit in one RCON packet. */
};

static const char *const schemes[] = {[LINK_TELNET] = "telnet://", [LINK_RCON] = "rcon://"};

static bool parse_url(struct link_settings *link, char *url, struct fault *err)
{
    if (strchr(url, '@'))
        return fail(err, FAULT_INVALID,
                    "a password does not go in the URL, where others can see it; "
                    "set " GAME_PASSWORD_VARIABLE ", or name a \"password_file\" in the config");
    if (text_has_ending(url, "/"))
        url[strlen(url) - 1] = '\0';
    for (enum link_protocol protocol = LINK_TELNET; protocol <= LINK_RCON; protocol++) {
        size_t length = strlen(schemes[protocol]);
        if (strncasecmp(url, schemes[protocol], length) == 0 &&
            address_parse(&link->address, url + length, err) && link->address.port) {
            link->protocol = protocol;
            return true;
        }
    }
    return fail(err, FAULT_INVALID,
                "must be telnet://HOST:PORT for 7 Days to Die, whose usual port is 8081, or "
                "rcon://HOST:PORT for Minecraft, whose usual port is 25575. Luanti needs only the "
                "chunkmap mod");
}

bool link_url_parse(struct link_settings *link, const char *url, struct fault *err)
{
    char *trimmed = text_trim(url);
    bool ok = parse_url(link, trimmed, err);
    free(trimmed);
    return ok;
}

char *link_place(const struct link_settings *link)
{
    if (link->protocol == LINK_LUANTI)
        return text_copy(link->world);
    return text_format(strchr(link->address.host, ':') ? "%s[%s]:%d" : "%s%s:%d",
                       schemes[link->protocol], link->address.host, link->address.port);
}

void link_settings_clear(struct link_settings *link)
{
    free(link->password_file);
    free(link->password);
    free(link->world);
}

static bool read_password(struct link_settings *link, struct fault *err)
{
    struct buffer content = {0};
    bool is_read = !link->password_file || file_read(link->password_file, MIB, &content, err);
    const char *given =
        link->password_file ? (const char *)content.bytes : getenv(GAME_PASSWORD_VARIABLE);
    /* One from the server's own file stays, unless the operator gives another. */
    if (link->password_file || (given && *given)) {
        free(link->password);
        link->password = is_read && given ? text_trim(given) : NULL;
    }
    buffer_clear(&content);
    if (link->password && !*link->password)
        text_replace(&link->password, NULL);
    if (!is_read)
        return false;
    if (link->password)
        return text_is_label(link->password, PASSWORD_MAX) ||
               fail(err, FAULT_INVALID, "%s must hold only the password, as one line of UTF-8",
                    link->password_file ? link->password_file
                    : given             ? GAME_PASSWORD_VARIABLE
                                        : "the setting in the server's file");
    if (link->password_file)
        return fail(err, FAULT_INVALID, "%s is empty", link->password_file);
    return link->protocol != LINK_RCON ||
           fail(err, FAULT_INVALID,
                "RCON needs the rcon.password of server.properties; set " GAME_PASSWORD_VARIABLE
                ", or name a \"password_file\" in the config");
}

static void find_luanti_world(struct map_settings *map)
{
    list_each (source, &map->sources) {
        char *folder =
            folder_exists(source->path) ? text_copy(source->path) : path_parent(source->path);
        char *settings = path_join(folder, "world.mt");
        if (!map->link.protocol && file_exists(settings)) {
            map->link.protocol = LINK_LUANTI;
            map->link.world = text_copy(folder);
        }
        free(settings);
        free(folder);
    }
}

static bool plan_link(struct map_settings *map, struct fault *err)
{
    if (!name_is(&map->game, map->id.text))
        return !map->link.protocol ||
               fail(err, FAULT_INVALID, "it belongs on the game_map, \"%s\"", map->game.text);
    if (!map->link.protocol) {
        find_luanti_world(map);
        return true;
    }
    map->has_link = true;
    if (map->link.protocol == LINK_RCON) {
        map->say = "/trigger " TRIGGER_OBJECTIVE " set ";
        if (!map->dimension)
            map->dimension = text_copy(OVERWORLD);
    }
    return read_password(&map->link, err);
}

void links_plan(struct settings *settings, struct diagnostics *diagnostics)
{
    struct fault err;
    list_each (map, &settings->maps)
        if (!plan_link(map, &err))
            *list_add(&diagnostics->errors) =
                text_format("the game of map \"%s\": %s", map->id.text, err.message);
}
