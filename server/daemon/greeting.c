#include "server/daemon/greeting.h"

#include "core/base/atomic_file.h"

#include <stdio.h>
#include <unistd.h>

void greeting_log_maps(const struct settings *settings)
{
    list_each (map, &settings->maps) {
        char *layers = text_list_join(&map->public_layers, ", ");
        if (*layers)
            log_info("map %s: public layers: %s (--private hides them)", map->id.text, layers);
        else
            log_info("map %s: no public layers", map->id.text);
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
    if (!is_terminal)
        save_link(service->store->path, link);
    printf("listening on %s\n", url);
    if (is_terminal)
        printf("every layer, read-only (keep this link to yourself): %s\n", link);
    fflush(stdout);
    free(link);
    free(url);
}
