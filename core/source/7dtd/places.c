#include "core/source/7dtd/places.h"

json_t *place_fields(struct sink *sink, const struct xml_element *element, const char *attribute,
                     const struct place_kind *kind)
{
    double position[3];
    const char *text = xml_attribute(element, attribute);
    if (!text)
        return NULL;
    if (!text_to_numbers(text, position, 3)) {
        sink_warn(sink, "%s, line %lu: %s=\"%.80s\" is not 3 numbers, and is passed over",
                  element->path, element->line, attribute, text);
        return NULL;
    }
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o}", "group", kind->group, "icon", kind->icon,
                     "color", kind->color, "x", json_plain_number(position[0]), "height",
                     json_plain_number(position[1]), "y", json_plain_number(position[2]));
}

double place_number(const json_t *fields, const char *name)
{
    return json_number_value(json_object_get(fields, name));
}

static void set_text(json_t *fields, const char *key, const char *text)
{
    char *fitting = text_shorten(text, MARKER_TEXT_MAX);
    json_object_set_new(fields, key, json_string(fitting));
    free(fitting);
}

void place_add(struct sink *sink, const struct xml_element *element, json_t *fields,
               const char *layer, char *id, const char *name)
{
    set_text(fields, "id", id);
    set_text(fields, "layer", layer);
    set_text(fields, "name", name);
    struct fault err;
    struct marker *marker = marker_new(fields, &err);
    if (marker)
        *list_add(&sink->markers) = marker;
    else
        sink_warn(sink, "%s, line %lu, is passed over: %s", element->path, element->line,
                  err.message);
    json_decref(fields);
    free(id);
}
