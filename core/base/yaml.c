#include "core/base/yaml.h"

#include "core/base/text.h"

#include <yaml.h>

enum {
    DEPTH_MAX = 64
};

struct reading {
    yaml_parser_t parser;
    yaml_event_t event;
    json_t *anchors;
    size_t deep_aliases; /* counts the aliases of lists and maps that are not empty */
    struct fault *err;
};

static bool advance(struct reading *reading)
{
    const yaml_parser_t *parser = &reading->parser;
    yaml_event_delete(&reading->event);
    return yaml_parser_parse(&reading->parser, &reading->event) ||
           fail(reading->err, FAULT_DAMAGED, "line %zu: %s", parser->problem_mark.line + 1,
                parser->problem ? parser->problem : "not YAML");
}

static json_t *refuse(struct reading *reading, const char *reason)
{
    fault_set(reading->err, FAULT_DAMAGED, "line %zu: %s", reading->event.start_mark.line + 1,
              reason);
    return NULL;
}

static json_t *read_value(struct reading *reading, int depth);

/* A key that is no scalar is left out, with its value. */
static bool read_member(struct reading *reading, json_t *object, int depth)
{
    json_t *key = read_value(reading, depth);
    json_t *value = key && advance(reading) ? read_value(reading, depth) : NULL;
    bool ok = value;
    if (ok && json_is_string(key))
        json_object_set_nocheck(object, json_string_value(key), value);
    json_decref(value);
    json_decref(key);
    return ok;
}

static json_t *fill_take(struct reading *reading, json_t *container, int depth)
{
    while (advance(reading)) {
        if (reading->event.type == YAML_MAPPING_END_EVENT ||
            reading->event.type == YAML_SEQUENCE_END_EVENT)
            return container;
        if (json_is_object(container)
                ? !read_member(reading, container, depth)
                : json_array_append_new(container, read_value(reading, depth)))
            break;
    }
    json_decref(container);
    return NULL;
}

/* An anchor counts from the end of its value, so that no value can hold itself. One whose value
 * holds aliases stands for null, or a chain of them could nest without a limit. */
static json_t *read_value(struct reading *reading, int depth)
{
    const yaml_event_t *event = &reading->event;
    if (depth > DEPTH_MAX)
        return refuse(reading, "nested too deeply");
    size_t before = reading->deep_aliases;
    if (event->type == YAML_ALIAS_EVENT) {
        json_t *value = json_object_get(reading->anchors, (char *)event->data.alias.anchor);
        reading->deep_aliases += json_array_size(value) || json_object_size(value);
        return value ? json_incref(value) : refuse(reading, "an alias without its anchor");
    }
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    char *anchor = text_copy((char *)(is_scalar ? event->data.scalar.anchor
                                      : is_list ? event->data.sequence_start.anchor
                                                : event->data.mapping_start.anchor));
    json_t *value = is_scalar
                        ? json_string_nocheck((char *)event->data.scalar.value)
                        : fill_take(reading, is_list ? json_array() : json_object(), depth + 1);
    if (value && anchor)
        json_object_set_nocheck(reading->anchors, anchor,
                                reading->deep_aliases == before ? value : json_null());
    free(anchor);
    return value;
}

static json_t *read_document(struct reading *reading)
{
    while (advance(reading)) {
        if (reading->event.type == YAML_STREAM_END_EVENT)
            return json_null();
        if (reading->event.type == YAML_DOCUMENT_START_EVENT)
            return advance(reading) ? read_value(reading, 0) : NULL;
    }
    return NULL;
}

json_t *yaml_parse(const void *bytes, size_t size, struct fault *err)
{
    struct reading reading = {.anchors = json_object(), .err = err};
    yaml_parser_initialize(&reading.parser);
    yaml_parser_set_input_string(&reading.parser, bytes, size);
    json_t *document = read_document(&reading);
    yaml_event_delete(&reading.event);
    yaml_parser_delete(&reading.parser);
    json_decref(reading.anchors);
    return document;
}
