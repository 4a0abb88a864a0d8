#include "server/maps/servers/properties.h"

#include <utf8proc.h>

#define BLANKS " \t\f"
#define LINE_ENDS "\r\n"
#define HEX_DIGITS "0123456789abcdefABCDEF"

static const char *after_line_end(const char *at)
{
    return at + (text_starts_with(at, "\r\n") ? 2 : *at != '\0');
}

/* Gives the UTF-16 unit of a \uXXXX, or -1. */
static int32_t unit_at(const char *at)
{
    if (!text_starts_with(at, "\\u") || strspn(at + 2, HEX_DIGITS) < 4)
        return -1;
    return (int32_t)strtol((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
}

static const char *append_unicode(struct buffer *out, const char *at)
{
    int32_t point = unit_at(at), low = unit_at(at += strlen("\\uXXXX"));
    if ((point & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
        point = 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff));
        at += strlen("\\uXXXX");
    }
    out->size += utf8proc_encode_char(point && utf8proc_codepoint_valid(point) ? point : '?',
                                      buffer_reserve(out, 4));
    return at;
}

static const char *append_escape(struct buffer *out, const char *at)
{
    static const char letters[] = "tnrf", meanings[] = "\t\n\r\f";
    if (unit_at(at) >= 0)
        return append_unicode(out, at);
    if (strchr(LINE_ENDS, *++at)) {
        at = after_line_end(at);
        return at + strspn(at, BLANKS);
    }
    const char *letter = strchr(letters, *at);
    buffer_append(out, letter ? &meanings[letter - letters] : at, 1);
    return at + 1;
}

/* Reads up to one of `stops` that is not escaped. */
static char *read_until(const char **at, const char *stops)
{
    struct buffer text = {0};
    while (!strchr(stops, **at))
        if (**at == '\\')
            *at = append_escape(&text, *at);
        else
            buffer_append(&text, (*at)++, 1);
    buffer_append(&text, "", 1);
    return (char *)text.bytes;
}

static void parse(struct properties *properties, const char *at)
{
    while (*(at += strspn(at, BLANKS LINE_ENDS))) {
        if (*at == '#' || *at == '!') {
            at += strcspn(at, LINE_ENDS);
            continue;
        }
        *list_add(&properties->names) = read_until(&at, "=:" BLANKS LINE_ENDS);
        at += strspn(at, BLANKS);
        at += *at == '=' || *at == ':';
        at += strspn(at, BLANKS);
        *list_add(&properties->values) = read_until(&at, LINE_ENDS);
    }
}

bool properties_read(struct properties *properties, const char *path, struct fault *err)
{
    struct buffer content = {0};
    bool ok = file_read(path, MIB, &content, err) &&
              (!memchr(content.bytes, 0, content.size) ||
               fail(err, FAULT_INVALID, "%s is not plain text; save it as UTF-8", path));
    const char *text = (const char *)content.bytes;
    if (ok)
        parse(properties,
              text + (text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    buffer_clear(&content);
    return ok;
}

void properties_add(struct properties *properties, const char *name, const char *value)
{
    *list_add(&properties->names) = text_trim(name);
    *list_add(&properties->values) = text_copy(value);
}

void properties_clear(struct properties *properties)
{
    text_list_clear(&properties->names);
    text_list_clear(&properties->values);
}

const char *properties_exact(const struct properties *properties, const char *name)
{
    for (size_t i = properties->names.count; i--;)
        if (strcasecmp(properties->names.items[i], name) == 0)
            return properties->values.items[i];
    return NULL;
}

char *properties_text(const struct properties *properties, const char *name)
{
    const char *exact = properties_exact(properties, name);
    char *text = exact ? text_trim(exact) : NULL;
    if (text && !*text)
        text_replace(&text, NULL);
    return text;
}

bool properties_say(const struct properties *properties, const char *name, const char *word)
{
    char *text = properties_text(properties, name);
    bool does = text && strcasecmp(text, word) == 0;
    free(text);
    return does;
}

int properties_count(const struct properties *properties, const char *name, int most)
{
    char *text = properties_text(properties, name);
    int64_t count;
    bool is_valid = text && text_to_integer(text, &count) && count >= 1 && count <= most;
    free(text);
    return is_valid ? (int)count : 0;
}
