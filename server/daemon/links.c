#include "server/daemon/links.h"

#include "server/daemon/site.h"

static bool report(void *site, const char *map, const struct player_report *reports, size_t count,
                   struct fault *err)
{
    return players_report(((struct site *)site)->players, map, reports, count, err);
}

static bool leave(void *site, const char *game, const char *player, struct fault *err)
{
    return players_leave(((struct site *)site)->players, game, player, err);
}

static bool awaits_codes(void *site)
{
    return sign_ins_are_pending(((struct site *)site)->sign_ins);
}

static bool vouch(void *site, const char *game, const char *code, const char *player,
                  const char *name, struct fault *err)
{
    return sign_ins_vouch(((struct site *)site)->sign_ins, game, code, player, name, err);
}

bool links_gather(link_list *links, const struct site *site, const struct settings *settings,
                  struct fault *err)
{
    struct link_listener listener = {(void *)site, report, leave, awaits_codes, vouch};
    list_each (map, &settings->maps) {
        if (!map->link.protocol)
            continue;
        struct link *link = links_find(&site->links, map->id.text);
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
