#include "core/source/luanti/settings.h"

#include "core/source/backups/archive.h"
#include "core/source/luanti/identity.h"
#include "core/source/luanti/mineclone.h"

#define MAP_FILE "map.sqlite"
#define SETTINGS_FILE "world.mt"

struct world_settings world_settings_find(const char *path)
{
    char *named = world_of_path(path);
    bool is_folder = folder_exists(named);
    struct world_settings settings = {.folder = is_folder ? text_copy(named) : path_parent(named)};
    settings.map_path = is_folder || text_equal(path_base(named), SETTINGS_FILE)
                            ? path_join(settings.folder, MAP_FILE)
                            : text_copy(named);
    settings.path = path_join(settings.folder, SETTINGS_FILE);
    if (!text_equal(path_base(settings.map_path), MAP_FILE) || !file_exists(settings.path))
        text_replace(&settings.path, NULL);
    free(named);
    return settings;
}

/* A backup's world.mt still names the live database, which holds the present and not the backup. */
static struct postgres *find_database(const struct world_settings *settings, const char *back_end,
                                      const char *text, const char *key)
{
    char *connection = luanti_setting(text, key),
         *place = text_format("%s in %s", key, settings->path);
    bool is_used = texts_equal_or_absent(back_end, "postgresql") && connection && *connection &&
                   !archive_holds(settings->path);
    struct postgres *postgres = is_used ? postgres_of(connection, place) : NULL;
    free(place);
    free(connection);
    return postgres;
}

bool world_settings_read(struct world_settings *settings, struct fault *err)
{
    struct buffer content = {0};
    bool ok = !settings->path || file_read(settings->path, MIB, &content, err);
    if (ok && settings->path) {
        const char *text = (const char *)content.bytes;
        char *game = luanti_setting(text, "gameid");
        settings->is_mineclone = game_is_mineclone(game);
        free(game);
        settings->back_end = luanti_setting(text, "backend");
        settings->player_back_end = luanti_setting(text, "player_backend");
        settings->base_back_end = luanti_setting(text, "readonly_backend");
        settings->blocks = find_database(settings, settings->back_end, text, "pgsql_connection");
        settings->players =
            find_database(settings, settings->player_back_end, text, "pgsql_player_connection");
    }
    buffer_clear(&content);
    return ok;
}

void world_settings_clear(struct world_settings *settings)
{
    free(settings->folder);
    free(settings->path);
    free(settings->map_path);
    free(settings->back_end);
    free(settings->player_back_end);
    free(settings->base_back_end);
}
