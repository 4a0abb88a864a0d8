#include "core/source/claims/claim.h"

#include "core/source/source.h"

#include <math.h>
#include <stdio.h>
#include <xxhash.h>

#define COORDINATE_MAX 1e9

enum {
    PEOPLE_MAX = 1000
};

struct claim *claim_new(const char *world, const char *id, enum figure figure)
{
    struct claim *claim = NEW(struct claim);
    *claim = (struct claim){.references = 1,
                            .world = text_copy(world),
                            .id = text_copy(id),
                            .fields = json_object(),
                            .noun = "claim",
                            .figure = figure};
    return claim;
}

struct claim *claim_copy(const struct claim *claim)
{
    struct claim *copy = claim_new(claim->world, claim->id, claim->figure);
    json_object_update_new(copy->fields, json_deep_copy(claim->fields));
    copy->noun = claim->noun;
    copy->owners = text_list_copy(&claim->owners);
    copy->members = text_list_copy(&claim->members);
    copy->known_name = text_copy(claim->known_name);
    copy->is_hidden = claim->is_hidden;
    copy->names_owner = claim->names_owner;
    copy->cell_side = claim->cell_side;
    list_each (point, &claim->points)
        *list_add(&copy->points) = *point;
    return copy;
}

struct claim *claim_retain(struct claim *claim)
{
    claim->references++;
    return claim;
}

void claim_release(struct claim *claim)
{
    if (!claim || --claim->references)
        return;
    free(claim->world);
    free(claim->id);
    free(claim->known_name);
    json_decref(claim->fields);
    text_list_clear(&claim->owners);
    text_list_clear(&claim->members);
    free(claim->points.items);
    free(claim);
}

void claim_set_text(struct claim *claim, const char *field, const char *text)
{
    if (text && *text)
        json_object_set_new(claim->fields, field, json_mended_string(text));
}

/* Java keeps an opacity in the top byte, which may make the number negative. */
void claim_set_color(struct claim *claim, double rgb)
{
    char color[sizeof "#rrggbb"];
    if (!(fabs(rgb) <= UINT32_MAX))
        return;
    snprintf(color, sizeof color, "#%06x", (unsigned)((int64_t)rgb & 0xffffff));
    claim_set_text(claim, "color", color);
}

void claim_set_data_take(struct claim *claim, const char *key, json_t *value)
{
    if (!json_object_get(claim->fields, "data"))
        json_object_set_new(claim->fields, "data", json_object());
    json_object_set_new(json_object_get(claim->fields, "data"), key, value);
}

bool claim_add_point(struct claim *claim, double x, double z)
{
    bool is_within = fabs(x) <= COORDINATE_MAX && fabs(z) <= COORDINATE_MAX;
    if (is_within)
        *list_add(&claim->points) = (struct game_point){x, z};
    return is_within;
}

void people_add(text_list *people, const json_t *names)
{
    size_t count = json_is_array(names) ? json_array_size(names) : 1;
    for (size_t i = 0; i < count && people->count < PEOPLE_MAX; i++) {
        const char *name =
            json_string_value(json_is_array(names) ? json_array_get(names, i) : names);
        if (name && *name && !text_list_has(people, name))
            *list_add(people) = text_copy(name);
    }
}

/* These stand out from land and water. */
const char *claim_color_of(const char *owner)
{
    static const char *const colors[] = {"#ff6b6b", "#ffa94d", "#ffe066", "#c0eb75",
                                         "#38d9a9", "#66d9e8", "#91a7ff", "#b197fc",
                                         "#e599f7", "#faa2c1", "#f76707", "#f06595"};
    return colors[XXH3_64bits(owner, strlen(owner)) % COUNT(colors)];
}

static int64_t mix_text(int64_t stamp, const char *text)
{
    return stamp_mix(stamp, text, strlen(text));
}

static int64_t stamp_of(const struct claim *claim)
{
    int64_t facts[] = {claim->is_hidden, claim->names_owner, claim->figure, claim->cell_side,
                       (int64_t)claim->owners.count};
    char *fields = json_text(claim->fields);
    int64_t stamp = mix_text(mix_text(stamp_mix(0, facts, sizeof facts), claim->id), fields);
    free(fields);
    stamp = claim->known_name ? mix_text(stamp, claim->known_name) : stamp;
    list_each (owner, &claim->owners)
        stamp = mix_text(stamp, *owner);
    list_each (member, &claim->members)
        stamp = mix_text(stamp, *member);
    return stamp_mix(mix_text(stamp, claim->noun), claim->points.items,
                     claim->points.count * sizeof *claim->points.items);
}

void claim_list_add_take(claim_list *claims, struct claim *claim)
{
    claim->stamp = stamp_of(claim);
    *list_add(claims) = claim;
}

void claim_list_clear(claim_list *claims)
{
    list_each (claim, claims)
        claim_release(*claim);
    free(claims->items);
    *claims = (claim_list){0};
}
