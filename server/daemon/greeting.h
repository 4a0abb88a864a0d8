/* What the operator is told when the daemon starts. */
#pragma once

#include "server/daemon/service.h"

/* Logs which layers anyone can see. */
void greeting_log_maps(const struct settings *settings);
/* Prints the "listening on" line, and hands over the links to every layer and to the admin page. */
void greeting_announce(const struct service *service);
