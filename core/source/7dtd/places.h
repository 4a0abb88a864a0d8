/* These functions make markers from the game's XML, where a position is "x,height,z". */
#pragma once

#include "core/base/xml.h"
#include "core/source/source.h"

struct place_kind {
    const char *group, *icon, *color;
};

/* Returns the fields of a marker at the position in this attribute, or NULL if there is none. A
 * position that is not three numbers gets a warning. */
json_t *place_fields(struct sink *sink, const struct xml_element *element, const char *attribute,
                     const struct place_kind *kind);
double place_number(const json_t *fields, const char *name);
/* Takes the fields and the id, and cuts the id and the name to a marker's limits. */
void place_add(struct sink *sink, const struct xml_element *element, json_t *fields,
               const char *layer, char *id, const char *name);
