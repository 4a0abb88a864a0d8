/* What the operator is told when the daemon starts. */
#pragma once

#include "server/daemon/service.h"

/* Logs what was found in the folders of game servers, and what was not. */
void greeting_log_servers(const struct settings *settings);
/* Logs which layers anyone can see. */
void greeting_log_maps(const struct settings *settings);
/* Prints the "listening on" line, and hands over the links to every layer and to the admin page. */
void greeting_announce(const struct service *service);
