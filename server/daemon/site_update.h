/* Giving a site new settings. All that can block or fail comes first, on any thread, so that the
 * loop only swaps pointers, and a failure leaves the site as it was. One update runs at a time. */
#pragma once

#include "server/daemon/site.h"

struct site_update {
    struct settings *settings; /* The pointer is borrowed. */
    world_list worlds;         /* Each map's current world is listed. */
    syncer_list syncers;       /* These syncers stay, or are new and have not begun. */
    syncer_list replaced;
    link_list links, former_links;
};

bool site_update_prepare(struct site_update *update, const struct site *site,
                         struct settings *settings, struct fault *err);
/* Runs on the loop. Requests in flight finish under the old settings. */
void site_update_apply(struct site_update *update, struct site *site);
/* Waits for the replaced syncers and links to stop, and then lets the new ones begin. */
void site_update_finish(struct site_update *update);
