#include "core/source/claims/claim_markers.h"

#include "core/layer/player.h"
#include "core/source/claims/claim_shapes.h"

#include <math.h>

#define SECTION_SIGN "\xc2\xa7"

/* These keep a marker's data within its limit. */
enum {
    PERSON_BYTES_MAX = 40,
    OWNERS_NAMED_MAX = 16,
    MEMBERS_NAMED_MAX = 24,
    OWNER_IDS_MAX = 24
};

/* Drops Minecraft's colour codes and control characters, and cuts the text to a limit. */
static json_t *json_clean(const char *text, size_t limit, bool keeps_lines)
{
    char *clean = text_copy(text), *end = clean;
    for (const char *c = text; *c; c++)
        if (text_starts_with(c, SECTION_SIGN) && c[2] > ' ' && c[2] < 0x7f)
            c += 2;
        else if ((unsigned char)*c >= ' ' ? *c != 0x7f : *c == '\n' && keeps_lines)
            *end++ = *c;
        else
            *end++ = ' ';
    *end = '\0';
    text_mend_utf8(clean);
    char *fitting = text_shorten(clean, limit);
    json_t *value = json_string(fitting);
    free(fitting);
    free(clean);
    return value;
}

static void clean_field(json_t *fields, const char *name, size_t limit, bool keeps_lines)
{
    if (json_object_get(fields, name))
        json_object_set_new(fields, name, json_clean(text_at(fields, name), limit, keeps_lines));
}

static json_t *name_person(const struct claim_writing *writing, const char *person,
                           const char *hint)
{
    char *name = people_name(writing->people, person, hint, writing->remembered);
    json_t *value = json_clean(name, PERSON_BYTES_MAX, false);
    free(name);
    return value;
}

static bool is_owner(const struct people *people, const struct claim *claim, const char *person)
{
    const char *other = people_find(people, person);
    list_each (owner, &claim->owners)
        if (strcasecmp(*owner, person) == 0 || (other && strcasecmp(*owner, other) == 0))
            return true;
    return false;
}

static void add_people(const struct claim_writing *writing, const struct claim *claim, json_t *data)
{
    json_t *owners = json_array(), *ids = json_array(), *members = json_array();
    list_each (owner, &claim->owners) {
        const char *text = people_id(writing->people, *owner);
        struct name id;
        struct fault ignored;
        if (text && json_array_size(ids) < OWNER_IDS_MAX && player_id_parse(&id, text, &ignored))
            json_array_append_new(ids, json_string(id.text));
        if (json_array_size(owners) < OWNERS_NAMED_MAX)
            json_array_append_new(owners, name_person(writing, *owner, claim->known_name));
    }
    size_t count = 0;
    list_each (member, &claim->members)
        if (!is_owner(writing->people, claim, *member) && count++ < MEMBERS_NAMED_MAX)
            json_array_append_new(members, name_person(writing, *member, NULL));
    json_object_update_new(data, json_pack("{s:s, s:o, s:o, s:o}", "plugin", writing->format->title,
                                           "owners", owners, "owner_ids", ids, "members", members));
    if (count > MEMBERS_NAMED_MAX)
        json_object_set_new(data, "more_members",
                            json_integer((json_int_t)(count - MEMBERS_NAMED_MAX)));
}

static json_t *full_name(const struct claim *claim, const char *owner)
{
    const char *name = text_at(claim->fields, "name");
    owner = owner && is_uuid(owner) ? "Someone" : owner;
    if (*name)
        return owner && claim->names_owner ? json_sprintf("%s (%s)", name, owner)
                                           : json_string(name);
    return owner ? json_sprintf("%s's %s", owner, claim->noun)
                 : json_sprintf("Unnamed %s", claim->noun);
}

static json_t *describe(const struct claim_writing *writing, const struct claim *claim, double area)
{
    json_t *fields = json_deep_copy(claim->fields);
    json_object_update_missing_new(
        fields, json_pack("{s:s, s:{}}", "group", writing->format->group, "data"));
    json_t *data = json_object_get(fields, "data");
    add_people(writing, claim, data);
    if (area > 0)
        json_object_set_new(data, "area", json_plain_number(round(area)));
    json_object_set_new(
        fields, "name",
        full_name(claim, json_string_value(json_array_get(json_object_get(data, "owners"), 0))));
    if (claim->figure != FIGURE_POINT) {
        const char *key = claim->owners.count ? claim->owners.items[0] : claim->id;
        json_object_update_missing_new(fields,
                                       json_pack("{s:s, s:s, s:[ss]}", "icon", "claim", "color",
                                                 claim_color_of(key), "targets", "map", "minimap"));
    }
    clean_field(fields, "name", MARKER_TEXT_MAX, false);
    clean_field(fields, "group", MARKER_TEXT_MAX, false);
    clean_field(fields, "description", MARKER_DESCRIPTION_MAX, true);
    return fields;
}

static void add_marker(const struct claim_writing *writing, json_t *fields, const char *layer)
{
    struct fault err;
    json_object_set_new(fields, "layer", json_string(layer));
    struct marker *marker = marker_new(fields, &err);
    if (marker)
        *list_add(&writing->sink->markers) = marker;
    else
        sink_warn(writing->sink, "%s is passed over: %s", text_at(fields, "id"), err.message);
}

void claim_add_markers(const struct claim_writing *writing, const struct claim *claim)
{
    double area;
    json_t *shapes = claim_shapes(claim, writing->z_runs_south, &area), *shape, *owner;
    json_t *fields = describe(writing, claim, area);
    size_t i, j;
    json_array_foreach (shapes, i, shape) {
        char *id = i ? text_format("%s-%s#%zu", writing->format->id, claim->id, i + 1)
                     : text_format("%s-%s", writing->format->id, claim->id);
        json_object_set_new(fields, "id", json_clean(id, MARKER_TEXT_MAX, false));
        json_object_update(fields, shape);
        if (!claim->is_hidden)
            add_marker(writing, fields, writing->format->layer);
        else
            json_array_foreach (value_at(fields, "data/owner_ids"), j, owner)
                add_marker(writing, fields, player_private_layer(json_string_value(owner)).text);
        free(id);
    }
    json_decref(fields);
    json_decref(shapes);
}
