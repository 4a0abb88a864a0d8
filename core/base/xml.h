/* These functions read the elements of an XML file. */
#pragma once

#include "core/base/fault.h"

struct xml_element {
    const char *name;
    const char **attributes; /* Names and values alternate, up to a NULL. */
    int depth;               /* The root's depth is 0. */
    const char *path;
    unsigned long line;
};

typedef void xml_visitor(void *context, const struct xml_element *element);

/* Visits each element as it opens, so a failure may follow some visits. */
bool xml_read(const char *path, xml_visitor *visit, void *context, struct fault *err);
/* Gives NULL if the element has no such attribute. */
const char *xml_attribute(const struct xml_element *element, const char *name);
