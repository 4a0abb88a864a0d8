#include "server/daemon/links.h"

#include "server/daemon/service.h"

static bool report(void *service, const char *map, const struct player_report *reports,
                   size_t count, struct fault *err)
{
    return players_report(((struct service *)service)->players, map, reports, count, err);
}

static bool leave(void *service, const char *game, const char *player, struct fault *err)
{
    return players_leave(((struct service *)service)->players, game, player, err);
}

static bool awaits_codes(void *service)
{
    return sign_ins_are_pending(((struct service *)service)->sign_ins);
}

static bool vouch(void *service, const char *game, const char *code, const char *player,
                  const char *name, struct fault *err)
{
    return sign_ins_vouch(((struct service *)service)->sign_ins, game, code, player, name, err);
}

bool links_gather(link_list *links, const struct service *service, const struct settings *settings,
                  struct fault *err)
{
    struct link_listener listener = {(void *)service, report, leave, awaits_codes, vouch};
    list_each (map, &settings->maps) {
        if (!map->link.protocol)
            continue;
        struct link *link = links_find(&service->links, map->id.text);
        if (!link || !link_follows(link, settings, map) || link_status(link).state == LINK_REFUSED)
            link = link_new(settings, map, listener, err);
        if (!link)
            return fail_at(err, "cannot follow the game of map \"%s\"", map->id.text);
        *list_add(links) = link;
    }
    return true;
}

void links_free_except(link_list *links, const link_list *kept)
{
    list_each (link, links)
        if (links_find(kept, link_game(*link)) != *link)
            link_free(*link);
    free(links->items);
    *links = (link_list){0};
}

struct link *links_find(const link_list *links, const char *game)
{
    list_each (link, links)
        if (text_equal(link_game(*link), game))
            return *link;
    return NULL;
}
