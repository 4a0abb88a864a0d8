/* Reading the elements of an XML file. */
#pragma once

#include "core/base/fault.h"

struct xml_element {
    const char *name;
    const char **attributes; /* name, value, name, value, NULL */
    int depth;               /* 0 for the root */
    const char *path;
    unsigned long line;
};

typedef void xml_visitor(void *context, const struct xml_element *element);

/* Visits each element as it opens, so a failure may follow some visits. */
bool xml_read(const char *path, xml_visitor *visit, void *context, struct fault *err);
/* NULL if it has none. */
const char *xml_attribute(const struct xml_element *element, const char *name);
