/* Giving a service new settings. All that can block or fail comes first, on any thread, so that the
 * loop only swaps pointers, and a failure leaves the service as it was. One update runs at a time.
 */
#pragma once

#include "server/daemon/service.h"

struct service_update {
    struct settings *given;    /* The pointer is borrowed. */
    struct settings *settings; /* These are described. */
    season_list seasons;       /* Each map's current world is listed. */
    syncer_list syncers;       /* These syncers stay, or are new and have not begun. */
    syncer_list replaced;
    link_list links, former_links;
};

bool service_update_prepare(struct service_update *update, const struct service *service,
                            struct settings *given, struct fault *err);
/* Runs on the loop. Requests in flight finish under the old settings. */
void service_update_apply(struct service_update *update, struct service *service);
/* Waits for the replaced syncers and links to stop, and then lets the new ones begin. */
void service_update_finish(struct service_update *update);
