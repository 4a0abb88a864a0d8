#include "server/daemon/greeting.h"

#include "core/base/atomic_file.h"
#include "server/http/target.h"

#include <stdio.h>
#include <unistd.h>

void greeting_log_servers(const struct settings *settings)
{
    list_each (map, &settings->maps)
        list_each (note, &map->server_notes)
            log_info("%s", *note);
}

static const char *how_to_change(const struct settings *settings, const struct map_settings *map)
{
    if (map->fixed_by[CHOICE_PUBLIC_LAYERS])
        return "";
    if (!map->public_layers.count)
        return " (--public or the admin page opens its land)";
    return settings->is_public ? "" : " (--private or the admin page closes them)";
}

void greeting_log_maps(const struct settings *settings)
{
    list_each (map, &settings->maps) {
        char *layers = text_list_join(&map->public_layers, ", ");
        log_info("map %s: %s%s%s%s", map->id.text, *layers ? "public layers: " : "no public layers",
                 layers, how_to_change(settings, map),
                 map->shows_players ? "; anyone sees where players are" : "");
        free(layers);
    }
}

static void save_link(const char *store_path, const char *link)
{
    char *path = text_format("%s.link", store_path);
    struct fault err;
    if (atomic_file_write_secret(path, link, &err))
        log_info("a read-only link to every layer: in %s", path);
    else
        log_warning("%s", err.message);
    free(path);
}

/* Output that is not a terminal ends up in some log, where no token belongs. */
void greeting_announce(const struct service *service)
{
    char *url = address_url(&service->address);
    char *link = text_format("%s?token=%s", url, keyring_operator_secret(service->keyring));
    bool is_terminal = isatty(STDOUT_FILENO);
    if (!is_terminal) {
        save_link(service->store->path, link);
        log_info("the admin page, which asks for the admin token: %sadmin", url);
    }
    printf("listening on %s\n", url);
    if (is_terminal) {
        char *token = percent_encode(keyring_admin_secret(service->keyring), " \"#&+<=>`");
        printf("Keep these links to yourself.\n  the whole map: %s\n  the admin page: "
               "%sadmin#token=%s\n",
               link, url, token);
        free(token);
    }
    fflush(stdout);
    free(link);
    free(url);
}
