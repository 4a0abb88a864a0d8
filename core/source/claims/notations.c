#include "core/source/claims/notations.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <utf8proc.h>

#define SPACE " \t\r\n"

enum {
    DEPTH_MAX = 32
};

/* `at` is NULL once the text has proved wrong. */
struct scanner {
    const char *at;
    bool is_lua;
};

static const char *after_mark(const char *text)
{
    return text + (text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

/* Passes over separators and comments too, and gives the next character. */
static char peek(struct scanner *scanner)
{
    while (scanner->at) {
        const char *at = scanner->at += strspn(scanner->at, SPACE ",;");
        if (*at == '#' || (at[0] == '/' && at[1] == '/'))
            scanner->at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            scanner->at = (at = strstr(at + 2, "*/")) ? at + 2 : NULL;
        else
            return *at;
    }
    return '\0';
}

static bool accept(struct scanner *scanner, char wanted)
{
    bool is_next = peek(scanner) == wanted;
    if (is_next)
        scanner->at++;
    return is_next;
}

static void expect(struct scanner *scanner, char wanted)
{
    if (!accept(scanner, wanted))
        scanner->at = NULL;
}

static long read_digits(const char **at, int most, int base)
{
    char digits[8] = "";
    for (int i = 0; i < most && (base == 16 ? isxdigit : isdigit)((unsigned char)**at); i++)
        digits[i] = *(*at)++;
    return strtol(digits, NULL, base);
}

/* `at` follows a backslash. Gives what follows the escape. */
static const char *read_escape(const char *at, struct buffer *text)
{
    if (*at == 'u') {
        at++;
        long code = read_digits(&at, 4, 16);
        if (code >> 10 == 0xd800 >> 10 && text_starts_with(at, "\\u")) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (read_digits(&at, 4, 16) & 0x3ff));
        }
        text->size += utf8proc_encode_char((int32_t)code, buffer_reserve(text, 4));
    } else if (isdigit((unsigned char)*at))
        buffer_append(text, &(unsigned char){read_digits(&at, 3, 10)}, 1);
    else if (*at) {
        buffer_append(text, *at == 'n' ? "\n" : *at == 't' ? "\t" : at, 1);
        at++;
    }
    return at;
}

static json_t *read_scalar(struct scanner *scanner)
{
    char quote = peek(scanner);
    const char *at = scanner->at;
    if (!at)
        return NULL;
    struct buffer text = {0};
    if (quote == '"' || quote == '\'') {
        for (at++; *at && *at != quote;)
            if (*at == '\\')
                at = read_escape(at + 1, &text);
            else
                buffer_append(&text, at++, 1);
        scanner->at = *at ? at + 1 : NULL;
    } else {
        buffer_append(&text, at, strcspn(at, SPACE ",;:=[]{}\""));
        scanner->at = text.size ? at + text.size : NULL;
    }
    buffer_append(&text, "", 1);
    json_t *value = json_mended_string((char *)text.bytes);
    buffer_clear(&text);
    return value;
}

static json_t *read_value(struct scanner *scanner, int depth);

static void read_member(struct scanner *scanner, json_t *object, int *unnamed, int depth)
{
    bool is_bracketed = scanner->is_lua && accept(scanner, '[');
    json_t *first = read_value(scanner, depth);
    if (is_bracketed)
        expect(scanner, ']');
    if (json_is_string(first) && accept(scanner, scanner->is_lua ? '=' : ':'))
        json_object_set_new(object, json_string_value(first), read_value(scanner, depth));
    else if (scanner->is_lua && !is_bracketed) {
        char index[16];
        snprintf(index, sizeof index, "%d", ++*unnamed);
        json_object_set(object, index, first);
    } else
        scanner->at = NULL;
    json_decref(first);
}

static json_t *read_value(struct scanner *scanner, int depth)
{
    if (depth > DEPTH_MAX)
        scanner->at = NULL;
    if (accept(scanner, '{')) {
        json_t *object = json_object();
        for (int unnamed = 0; scanner->at && !accept(scanner, '}');)
            read_member(scanner, object, &unnamed, depth + 1);
        return object;
    }
    if (scanner->is_lua || !accept(scanner, '['))
        return read_scalar(scanner);
    json_t *array = json_array();
    while (scanner->at && !accept(scanner, ']'))
        json_array_append_new(array, read_value(scanner, depth + 1));
    return array;
}

static json_t *read_whole(struct scanner scanner, const char *notation, struct fault *err)
{
    json_t *value = read_value(&scanner, 0);
    if (!peek(&scanner) && scanner.at && json_is_object(value))
        return value;
    json_decref(value);
    fault_set(err, FAULT_DAMAGED, "it is not %s", notation);
    return NULL;
}

json_t *snbt_parse(const struct file_text *text, struct fault *err)
{
    return read_whole((struct scanner){after_mark(text->bytes), false}, "whole SNBT or JSON5", err);
}

json_t *lua_table_parse(const struct file_text *text, struct fault *err)
{
    const char *start = after_mark(text->bytes);
    start += strspn(start, SPACE);
    start = text_starts_with(start, "return") ? start + strlen("return") : NULL;
    return read_whole((struct scanner){start, true}, "JSON, nor a plain Lua table", err);
}

static char *trimmed(char *text)
{
    text += strspn(text, SPACE);
    size_t length = strlen(text);
    while (length && strchr(SPACE, text[length - 1]))
        text[--length] = '\0';
    return text;
}

json_t *key_values_parse(const struct file_text *text)
{
    json_t *values = json_object();
    char *lines = text_copy(after_mark(text->bytes)), *rest = lines;
    const char *table = NULL;
    text_mend_utf8(lines);
    for (char *line; (line = strsep(&rest, "\n"));) {
        line = trimmed(line);
        char *value = strchr(line, '=');
        if (*line == '[' && strchr(line, ']')) {
            *strchr(line, ']') = '\0';
            table = line + 1;
        } else if (value && *line != '#') {
            *value = '\0';
            value = trimmed(value + 1);
            char *key = table ? text_format("%s.%s", table, trimmed(line)) : NULL;
            json_object_set_new(values, key ? key : trimmed(line),
                                table && (*value == '"' || *value == '\'')
                                    ? read_scalar(&(struct scanner){value, false})
                                    : json_string(value));
            free(key);
        }
    }
    free(lines);
    return values;
}

const json_t *value_at(const json_t *value, const char *keys)
{
    for (size_t length; value; keys += length + 1) {
        length = strcspn(keys, "/");
        value = json_object_getn(value, keys, length);
        if (!keys[length])
            break;
    }
    return value;
}

const char *text_at(const json_t *value, const char *keys)
{
    const char *text = json_string_value(value_at(value, keys));
    return text ? text : "";
}

double number_of(const json_t *value)
{
    double number;
    if (json_is_number(value))
        return json_number_value(value);
    return json_is_string(value) && text_to_numbers(json_string_value(value), &number, 1) ? number
                                                                                          : NAN;
}

double number_at(const json_t *value, const char *keys)
{
    return number_of(value_at(value, keys));
}
