#include "core/marker/marker_layout.h"

#include "core/base/text.h"
#include "core/marker/marker_style.h"

#include <math.h>

static const char *text_field(const json_t *fields, const char *name)
{
    const char *text = json_string_value(json_object_get(fields, name));
    return text ? text : "";
}

struct pin pin_take(json_t *fields)
{
    const json_t *heading = json_object_get(fields, "heading");
    const char *icon = text_field(fields, "icon"), *color = text_field(fields, "color");
    return (struct pin){
        .fields = fields,
        .layer = text_field(fields, "layer"),
        .id = text_field(fields, "id"),
        .group = text_field(fields, "group"),
        .icon = icon,
        .color = text_is_color(color) ? color : icon_named(icon_named(icon) ? icon : "pin")->color,
        .place = {json_number_value(json_object_get(fields, "x")),
                  json_number_value(json_object_get(fields, "y"))},
        .heading = json_number_value(heading),
        .has_heading = heading,
        .is_mover = heading || json_object_get(fields, "ttl") || text_equal(icon, "player"),
        .is_on_edge = json_is_true(json_object_get(fields, "edge")),
        .shape = json_object_get(fields, "shape")};
}

/* Each rule sorts the markers in view by keys of its own. Equals keep the order that they came in.
 */
struct entry {
    struct placed_pin placed;
    double keys[3];
};

typedef LIST(struct entry) entry_list;

static int compare_keys(const void *a, const void *b)
{
    const struct entry *first = a, *second = b;
    for (size_t i = 0; i < COUNT(first->keys); i++)
        if (first->keys[i] != second->keys[i])
            return first->keys[i] < second->keys[i] ? -1 : 1;
    return (first->placed.pin > second->placed.pin) - (first->placed.pin < second->placed.pin);
}

static int compare_groups(const void *a, const void *b)
{
    const struct pin *first = ((const struct entry *)a)->placed.pin,
                     *second = ((const struct entry *)b)->placed.pin;
    int order = strcmp(first->group, second->group);
    return order ? order : (first > second) - (first < second);
}

static entry_list find_in_view(struct view view, const pin_list *pins, bool is_round, double scale)
{
    const struct marker_style *style = marker_style();
    struct extent area = view_extent(view);
    double margin = style->radius * scale * view_units_per_pixel(view);
    entry_list entries = {0};
    list_each (pin, pins) {
        struct point place = pin->place, at = view_to_screen(view, place);
        bool is_near = place.x > area.west - margin && place.x < area.east + margin &&
                       place.y > area.south - margin && place.y < area.north + margin;
        bool is_claim = pin->shape && text_equal(pin->icon, "claim"); /* It is only its shape. */
        if (pin->is_on_edge)
            view_clamp_to_edge(view, &at, is_round, (style->radius + style->rim_gap) * scale);
        if ((pin->is_on_edge || (is_near && !is_claim)) && isfinite(at.x) && isfinite(at.y))
            *list_add(&entries) = (struct entry){.placed = {pin, at}};
    }
    return entries;
}

/* Players lead, then `edge` markers, then others that move, and among equals the nearest. Puts
 * them first, and returns how many they are. */
static size_t sort_leaders_first(struct view view, entry_list *entries)
{
    size_t count = 0;
    list_each (entry, entries) {
        const struct pin *pin = entry->placed.pin;
        entry->keys[0] = text_equal(pin->icon, "player") ? 0
                         : pin->is_on_edge               ? 1
                                                         : 3 - pin->is_mover;
        entry->keys[1] = hypot(pin->place.x - view.centre.x, pin->place.y - view.centre.y);
        count += pin->is_on_edge || pin->is_mover;
    }
    list_sort(entries, compare_keys);
    return (size_t)fmin((double)count, marker_style()->leaders_most);
}

/* The smallest groups get badges, as far as there is room. Puts their markers first, and returns
 * how many those are. A group's keys are its size and its first marker. */
static size_t sort_badges_first(entry_list *entries, const pin_list *pins, double room)
{
    struct entry *items = entries->items;
    list_sort(entries, compare_groups);
    for (size_t start = 0, end = 0; start < entries->count; start = end) {
        const struct pin *first = items[start].placed.pin;
        while (end < entries->count && text_equal(items[end].placed.pin->group, first->group))
            end++;
        for (size_t i = start; i < end; i++)
            items[i] = (struct entry){items[i].placed,
                                      {(double)(end - start), (double)(first - pins->items)}};
    }
    list_sort(entries, compare_keys);
    size_t count = 0;
    while (count < entries->count && items[count].keys[0] <= marker_style()->group_badges_most &&
           (double)count + items[count].keys[0] <= room)
        count += (size_t)items[count].keys[0];
    return count;
}

/* Smaller groups lie on top, and within a group those lower on the screen. */
static void add_badges(entry_list entries, placed_list *badges)
{
    list_each (entry, &entries)
        *entry =
            (struct entry){entry->placed, {-entry->keys[0], -entry->keys[1], entry->placed.at.y}};
    list_sort(&entries, compare_keys);
    list_each (entry, &entries)
        *list_add(badges) = entry->placed;
}

/* One marker stays in each cell of a grid that is fixed to the world. */
static void add_dots(entry_list entries, double spacing, placed_list *dots)
{
    double cell = exp2(ceil(log2(spacing)));
    list_each (entry, &entries) {
        struct point place = entry->placed.pin->place;
        *entry = (struct entry){entry->placed, {floor(place.x / cell), floor(place.y / cell)}};
    }
    list_sort(&entries, compare_keys);
    list_each (entry, &entries)
        if (entry == entries.items || entry->keys[0] != entry[-1].keys[0] ||
            entry->keys[1] != entry[-1].keys[1])
            *list_add(dots) = entry->placed;
}

struct layout layout_arrange(struct view view, const pin_list *pins, bool is_round, double scale)
{
    const struct marker_style *style = marker_style();
    struct layout layout = {0};
    entry_list entries = find_in_view(view, pins, is_round, scale);
    if (!entries.items)
        return layout;
    size_t leaders = sort_leaders_first(view, &entries);
    entry_list others = {.items = entries.items + leaders, .count = entries.count - leaders};
    double fitting =
        view.width * view.height / pow(style->radii_per_badge * style->radius * scale, 2);
    size_t badges =
        sort_badges_first(&others, pins, fmax(style->badges_least, fitting) - (double)leaders);
    add_dots((entry_list){.items = others.items + badges, .count = others.count - badges},
             style->dot_spacing * scale * view_units_per_pixel(view), &layout.dots);
    add_badges((entry_list){.items = others.items, .count = badges}, &layout.badges);
    while (leaders--)
        *list_add(&layout.badges) = entries.items[leaders].placed;
    free(entries.items);
    return layout;
}

void layout_clear(struct layout *layout)
{
    free(layout->dots.items);
    free(layout->badges.items);
    *layout = (struct layout){0};
}
