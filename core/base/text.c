#include "core/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

char *text_copy(const char *text)
{
    return text ? must(strdup(text)) : NULL;
}

char *text_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must(length < 0 ? NULL : text);
}

void text_replace(char **slot, const char *text)
{
    char *copy = text_copy(text);
    free(*slot);
    *slot = copy;
}

char *text_trim(const char *text)
{
    if (text_starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return must(strndup(text, length));
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_has_ending(const char *text, const char *ending)
{
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}

static size_t utf8_prefix_length(const char *text)
{
    size_t at = 0, length = strlen(text);
    while (at < length) {
        if ((unsigned char)text[at] < 0x80) {
            at++;
            continue;
        }
        utf8proc_int32_t character;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)text + at,
                                                 (utf8proc_ssize_t)(length - at), &character);
        if (step < 0)
            break;
        at += (size_t)step;
    }
    return at;
}

bool text_is_utf8(const char *text)
{
    return text[utf8_prefix_length(text)] == '\0';
}

void text_mend_utf8(char *text)
{
    while (*(text += utf8_prefix_length(text)))
        *text = '?';
}

char *text_shorten(const char *text, size_t bytes)
{
    char *start = must(strndup(text, bytes));
    start[utf8_prefix_length(start)] = '\0';
    return start;
}

char *text_fold(const char *text)
{
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                 UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_STRIPMARK);
    return must(folded);
}

bool text_is_label(const char *text, size_t max_bytes)
{
    for (const char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c))
            return false;
    return *text && strlen(text) <= max_bytes && text_is_utf8(text);
}

bool text_is_color(const char *text)
{
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    return (digits == 3 || digits == 6 || digits == 8) && !text[1 + digits];
}

bool text_to_integer(const char *text, int64_t *value)
{
    char *end;
    *value = strtoll(text, &end, 10);
    return !isspace((unsigned char)*text) && end != text && *end == '\0';
}

bool text_to_numbers(const char *text, double *values, int count)
{
    if (strpbrk(text, "xX")) /* strtod() would take hexadecimal. */
        return false;
    for (int i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        if (end == text || !isfinite(values[i]))
            return false;
        text = end + strspn(end, " \t");
        if (*text++ != (i + 1 < count ? ',' : '\0'))
            return false;
    }
    return true;
}

void text_list_clear(text_list *list)
{
    list_each (text, list)
        free(*text);
    free(list->items);
    *list = (text_list){0};
}

text_list text_list_copy(const text_list *list)
{
    text_list copy = {0};
    list_each (text, list)
        *list_add(&copy) = text_copy(*text);
    return copy;
}

bool text_lists_equal(const text_list *a, const text_list *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = text_equal(a->items[i], b->items[i]);
    return equal;
}

bool text_list_has(const text_list *list, const char *text)
{
    list_each (item, list)
        if (text_equal(*item, text))
            return true;
    return false;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void text_list_sort(text_list *list)
{
    list_sort(list, compare_texts);
}

bool text_list_has_sorted(const text_list *list, const char *text)
{
    return list->count &&
           bsearch(&text, list->items, list->count, sizeof *list->items, compare_texts);
}

text_list text_split(const char *text)
{
    text_list list = {0};
    char *copy = text_copy(text);
    for (char *rest = *copy ? copy : NULL; rest;)
        *list_add(&list) = text_copy(strsep(&rest, ","));
    free(copy);
    return list;
}

char *text_list_join(const text_list *list, const char *separator)
{
    struct buffer joined = {0};
    list_each (text, list)
        buffer_printf(&joined, "%s%s", text == list->items ? "" : separator, *text);
    buffer_append(&joined, "", 1);
    return (char *)joined.bytes;
}
