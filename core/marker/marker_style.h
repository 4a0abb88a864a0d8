/* How markers look is read from server/viewer/markers/marker-style.js, which the page draws by too.
 * Any thread may call these functions, and what they give lasts for good. */
#pragma once

#include "core/base/memory.h"

/* Lengths are pixels. */
struct marker_style {
    double radius, rim_gap, radii_per_badge, dot_spacing, dot_radius;
    double badges_least, group_badges_most, leaders_most;
    double shape_least, shape_opacity, line_width, outline_width;
    double badge_box, badge_ring, icon_side, icon_box;
    const char *ink, *pointer, *arrow;
};

struct icon {
    const char *name, *color, *path;
};

const struct marker_style *marker_style(void);
/* Gives NULL for a name that is not built in. */
const struct icon *icon_named(const char *name);
