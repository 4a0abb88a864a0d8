#include "core/base/xml.h"

#include "core/base/file.h"

#include <expat.h>
#include <iconv.h>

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

/* Expat knows few encodings itself. This adds those of a byte per character, like windows-1252. */
static int describe_encoding(void *data, const char *name, XML_Encoding *encoding)
{
    (void)data;
    iconv_t converter = iconv_open("WCHAR_T", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (size_t i = 0; i < COUNT(encoding->map); i++) {
        wchar_t character = -1;
        char byte = (char)i, *in = &byte, *out = (char *)&character;
        size_t in_left = 1, out_left = sizeof character;
        iconv(converter, &in, &in_left, &out, &out_left);
        iconv(converter, NULL, NULL, &out, &out_left);
        encoding->map[i] = character;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static const char *advice_for(enum XML_Error error, const struct buffer *content)
{
    bool is_misencoded =
        error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING ||
        (error == XML_ERROR_INVALID_TOKEN && !text_is_utf8((const char *)content->bytes));
    return is_misencoded ? "; save it as UTF-8, with encoding=\"UTF-8\" in its first line" : "";
}

bool xml_read(const char *path, xml_visitor *visit, void *context, struct fault *err)
{
    struct buffer content = {0};
    struct reader reader = {must(XML_ParserCreate(NULL)), {.path = path}, visit, context, NULL};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    XML_SetUnknownEncodingHandler(reader.parser, describe_encoding, NULL);
    XML_SetStartDoctypeDeclHandler(reader.parser, open_doctype);
    bool ok =
        file_read(path, XML_BYTES_MAX, &content, err) &&
        (XML_Parse(reader.parser, (const char *)content.bytes, (int)content.size, true) ||
         fail(err, FAULT_DAMAGED, "%s, line %lu, is not valid XML: %s%s", path,
              XML_GetCurrentLineNumber(reader.parser),
              reader.refusal ? reader.refusal : XML_ErrorString(XML_GetErrorCode(reader.parser)),
              advice_for(XML_GetErrorCode(reader.parser), &content)));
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
