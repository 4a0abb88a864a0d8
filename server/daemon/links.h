/* The service's game links, and how what they learn reaches its players and sign-ins. */
#pragma once

#include "server/games/link.h"

typedef LIST(struct link *) link_list;

struct service;

/* Lists a link for each game of the settings. One that the service has is kept if nothing about it
 * has changed, unless its password was refused. The others are new and have not begun. */
bool links_gather(link_list *links, const struct service *service, const struct settings *settings,
                  struct fault *err);
/* Frees the list, and those of its links that `kept` lacks. */
void links_free_except(link_list *links, const link_list *kept);
/* Gives NULL if the game has none. */
struct link *links_find(const link_list *links, const char *game);
