#include "core/marker/marker_style.h"

#include "core/base/asset.h"
#include "core/base/json.h"
#include "core/base/text.h"

#include <assert.h>
#include <pthread.h>

extern const struct asset marker_style_asset[];

static pthread_once_t once = PTHREAD_ONCE_INIT;
static json_t *source;
static struct marker_style style;
static LIST(struct icon) icons;

static double number(const char *name)
{
    assert(json_is_number(json_object_get(source, name)));
    return json_number_value(json_object_get(source, name));
}

static const char *text_of(const json_t *object, const char *name)
{
    assert(json_is_string(json_object_get(object, name)));
    return json_string_value(json_object_get(object, name));
}

static char *join(const json_t *pieces)
{
    struct buffer whole = {0};
    for (size_t i = 0; i < json_array_size(pieces); i++)
        buffer_append_text(&whole, json_string_value(json_array_get(pieces, i)));
    buffer_append(&whole, "", 1);
    return (char *)whole.bytes;
}

static void load(void)
{
    source = json_loads(strchr(marker_style_asset->bytes, '{'), JSON_DISABLE_EOF_CHECK, NULL);
    style = (struct marker_style){
        .radius = number("minimapRadius"),
        .rim_gap = number("rimGap"),
        .radii_per_badge = number("radiiPerBadge"),
        .dot_spacing = number("dotSpacing"),
        .dot_radius = number("dotRadius"),
        .badges_least = number("badgesLeast"),
        .group_badges_most = number("groupBadgesMost"),
        .leaders_most = number("leadersMost"),
        .shape_least = number("shapeLeast"),
        .shape_opacity = number("shapeOpacity"),
        .line_width = number("lineWidth"),
        .outline_width = number("outlineWidth"),
        .badge_box = number("badgeBox"),
        .badge_ring = number("badgeRing"),
        .icon_side = number("iconSide"),
        .icon_box = number("iconBox"),
        .ink = text_of(source, "ink"),
        .pointer = text_of(source, "pointer"),
        .arrow = text_of(source, "arrow"),
    };
    const char *name;
    json_t *icon;
    json_object_foreach (json_object_get(source, "icons"), name, icon)
        *list_add(&icons) =
            (struct icon){name, text_of(icon, "color"), join(json_object_get(icon, "path"))};
}

const struct marker_style *marker_style(void)
{
    pthread_once(&once, load);
    return &style;
}

const struct icon *icon_named(const char *name)
{
    pthread_once(&once, load);
    list_each (icon, &icons)
        if (text_equal(icon->name, name))
            return icon;
    return NULL;
}
