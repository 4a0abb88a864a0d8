#include "core/base/xml.h"

#include "core/base/file.h"

#include <expat.h>

#define XML_BYTES_MAX (16 * MIB)
#define XML_DEPTH_MAX 100

struct reader {
    XML_Parser parser;
    struct xml_element element;
    xml_visitor *visit;
    void *context;
    const char *refusal;
};

static void refuse(struct reader *reader, const char *reason)
{
    reader->refusal = reason;
    XML_StopParser(reader->parser, false);
}

/* Entities and default attributes would let a file grow a hundredfold, and no game writes any. */
static void open_doctype(void *data, const char *name, const char *system_id, const char *public_id,
                         int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations)
        refuse(data, "its DOCTYPE declares entities or the like, which chunkmap does not expand");
}

static void open_element(void *data, const char *name, const char **attributes)
{
    struct reader *reader = data;
    reader->element.name = name;
    reader->element.attributes = attributes;
    reader->element.line = XML_GetCurrentLineNumber(reader->parser);
    reader->visit(reader->context, &reader->element);
    if (++reader->element.depth > XML_DEPTH_MAX)
        refuse(reader, "its elements are nested past the limit of 100");
}

static void close_element(void *data, const char *name)
{
    (void)name;
    ((struct reader *)data)->element.depth--;
}

bool xml_read(const char *path, xml_visitor *visit, void *context, struct fault *err)
{
    struct buffer content = {0};
    struct reader reader = {must(XML_ParserCreate(NULL)), {.path = path}, visit, context, NULL};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    XML_SetStartDoctypeDeclHandler(reader.parser, open_doctype);
    bool ok =
        file_read(path, XML_BYTES_MAX, &content, err) &&
        (XML_Parse(reader.parser, (const char *)content.bytes, (int)content.size, true) ||
         fail(err, FAULT_DAMAGED, "%s, line %lu, is not valid XML: %s", path,
              XML_GetCurrentLineNumber(reader.parser),
              reader.refusal ? reader.refusal : XML_ErrorString(XML_GetErrorCode(reader.parser))));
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
