/* The preview is the picture that chat programs show for a shared address. Whoever is in the chat
 * sees it, so it has public land only, whatever token the address carries. */
#pragma once

#include "core/tiles/painter.h"
#include "server/config/settings.h"

#define PREVIEW_FILE "preview.png"

/* Gives a PNG of the land that `public_layers` have within `area`, or else of the logo. Call it
 * inside a read transaction of the painter's reader. */
struct buffer preview_draw(struct painter *painter, const struct season *season,
                           const struct map_settings *map, const text_list *public_layers,
                           struct area area);
