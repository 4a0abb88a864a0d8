#include "core/base/xml.h"

#include "core/base/file.h"

#include <expat.h>

#define XML_BYTES_MAX (16 * MIB)

struct reader {
    XML_Parser parser;
    struct xml_element element;
    xml_visitor *visit;
    void *context;
};

static void open_element(void *data, const char *name, const char **attributes)
{
    struct reader *reader = data;
    reader->element.name = name;
    reader->element.attributes = attributes;
    reader->element.line = XML_GetCurrentLineNumber(reader->parser);
    reader->visit(reader->context, &reader->element);
    reader->element.depth++;
}

static void close_element(void *data, const char *name)
{
    (void)name;
    ((struct reader *)data)->element.depth--;
}

bool xml_read(const char *path, xml_visitor *visit, void *context, struct fault *err)
{
    struct buffer content = {0};
    struct reader reader = {must(XML_ParserCreate(NULL)), {.path = path}, visit, context};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    bool ok = file_read(path, XML_BYTES_MAX, &content, err) &&
              (XML_Parse(reader.parser, (const char *)content.bytes, (int)content.size, true) ||
               fail(err, FAULT_DAMAGED, "%s, line %lu, is not valid XML: %s", path,
                    XML_GetCurrentLineNumber(reader.parser),
                    XML_ErrorString(XML_GetErrorCode(reader.parser))));
    XML_ParserFree(reader.parser);
    buffer_clear(&content);
    return ok;
}

const char *xml_attribute(const struct xml_element *element, const char *name)
{
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (text_equal(pair[0], name))
            return pair[1];
    return NULL;
}
