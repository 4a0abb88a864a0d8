#include "server/http/target.h"

#include "core/base/memory.h"
#include "core/base/text.h"

#include <microhttpd.h>

static bool decode(char *piece, struct fault *err)
{
    size_t length = MHD_http_unescape(piece);
    return length == strlen(piece) || fail(err, FAULT_INVALID, "the URL holds a NUL (%%00)");
}

static bool parse_path(struct target *target, char *path, struct fault *err)
{
    char *authority = path[0] == '/' ? NULL : strstr(path, "://");
    path = authority ? strchr(authority + strlen("://"), '/') : path;
    if (!path || *path++ != '/')
        return fail(err, FAULT_INVALID, "the path does not start with \"/\"");
    path += strspn(path, "/"); /* A proxy that cuts off "/map" and not "/map/" leaves two. */
    while (path) {
        if (target->segment_count == TARGET_SEGMENTS_MAX)
            return fail(err, FAULT_NOT_FOUND, "no route has so long a path");
        if (!decode(target->segments[target->segment_count++] = strsep(&path, "/"), err))
            return false;
    }
    return true;
}

static bool parse_query(struct target *target, char *query, struct fault *err)
{
    for (char *plus = query; plus && (plus = strchr(plus, '+'));)
        *plus = ' ';
    while (query) {
        char *value = strsep(&query, "&"), *name = strsep(&value, "=");
        if (!*name && !value)
            continue;
        if (target->parameter_count == TARGET_PARAMETERS_MAX)
            return fail(err, FAULT_PAST_LIMIT, "the limit is %d query parameters",
                        TARGET_PARAMETERS_MAX);
        if (!decode(name, err) || (value && !decode(value, err)))
            return false;
        target->parameters[target->parameter_count++] =
            (struct parameter){name, value ? value : ""};
    }
    return true;
}

bool target_parse(struct target *target, char *text, struct fault *err)
{
    target->segment_count = target->parameter_count = 0;
    char *path = strsep(&text, "?");
    return parse_query(target, text, err) && parse_path(target, path, err);
}

const char *target_parameter(const struct target *target, const char *name)
{
    for (size_t i = 0; i < target->parameter_count; i++)
        if (text_equal(target->parameters[i].name, name))
            return target->parameters[i].value;
    return NULL;
}

char *percent_encode(const char *text, const char *also)
{
    struct buffer encoded = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '%' || strchr(also, *c))
            buffer_printf(&encoded, "%%%02X", *c);
        else
            buffer_append(&encoded, c, 1);
    }
    buffer_append(&encoded, "", 1);
    return (char *)encoded.bytes;
}
