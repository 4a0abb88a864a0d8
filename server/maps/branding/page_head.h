/* Chat programs run no script, so the viewer's page itself carries the map's name and the Open
 * Graph tags of its preview. */
#pragma once

#include "core/base/json.h"
#include "core/base/memory.h"

/* Gives the page with its title replaced. `folder` is the address of the map's pictures, which ends
 * with a slash. */
struct buffer page_with_preview(const char *page, const char *name, const json_t *branding,
                                const char *folder);
