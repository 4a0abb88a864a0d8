#include "core/base/json.h"

#include "core/base/memory.h"
#include "core/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

void json_init(void)
{
    json_set_alloc_funcs(allocate, free);
    json_object_seed(0);
}

static void discard(json_t **container)
{
    json_decref(*container);
    *container = NULL;
}

void json_append_take(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0)
        discard(array);
}

void json_set_take(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        discard(object);
}

json_t *json_plain_number(double value)
{
    if (!isfinite(value))
        return json_null();
    bool is_whole = value == floor(value) && fabs(value) < 0x1p53;
    return is_whole ? json_integer((json_int_t)value) : json_real(value);
}

json_t *json_time(int64_t seconds)
{
    char text[64];
    struct tm parts = {0};
    gmtime_r(&(time_t){seconds}, &parts);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_string(text);
}

json_t *json_mended_string(const char *text)
{
    char *mended = text_copy(text);
    text_mend_utf8(mended);
    json_t *string = json_string(mended);
    free(mended);
    return string;
}

static bool fits_15_digits(json_t *value)
{
    const char *key;
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        if (!fits_15_digits(member))
            return false;
    json_array_foreach (value, index, member)
        if (!fits_15_digits(member))
            return false;
    if (!json_is_real(value))
        return true;
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", json_real_value(value));
    return strtod(digits, NULL) == json_real_value(value);
}

char *json_text(const json_t *value)
{
    int digits = fits_15_digits((json_t *)value) ? 15 : 17;
    return must(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits)));
}

bool json_check_keys(const json_t *object, const char *const *known, struct fault *err)
{
    if (!json_is_object(object))
        return fail(err, FAULT_INVALID, "it must be a JSON object");
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        const char *const *match = known;
        while (*match && !text_equal(*match, key))
            match++;
        if (!*match)
            return fail(err, FAULT_INVALID, "unknown key \"%.80s\"", key);
    }
    return true;
}

/* These hints cover the usual ways in which a person's JSON is not JSON. */
static const char *hint_at(const char *text, size_t size, const json_error_t *error)
{
    if (size >= 2 &&
        (!text[0] || !text[1] || !memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
        return " (it is UTF-16; save it as UTF-8)";
    if (json_error_code(error) == json_error_invalid_utf8)
        return " (save it as UTF-8)";
    if (strstr(error->text, "invalid escape"))
        return " (a backslash in text must be doubled)";
    if (strstr(error->text, "near '/'") || strstr(error->text, "near '#'"))
        return " (JSON has no comments)";
    if (strstr(error->text, "near '\''") || strstr(error->text, "near '\u201c'"))
        return " (text goes in straight double quotes)";
    size_t end = MIN((size_t)error->position, size);
    if (!end || (text[end - 1] != ']' && text[end - 1] != '}'))
        return "";
    for (end--; end && isspace((unsigned char)text[end - 1]);)
        end--;
    return end && text[end - 1] == ',' ? " (no comma may follow the last item)" : "";
}

json_t *json_parse(const void *bytes, size_t size, struct fault *err)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t skip = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    json_error_t error;
    const char *text = size ? (const char *)bytes + skip : "";
    json_t *value = json_loadb(text, size - skip, JSON_REJECT_DUPLICATES, &error);
    if (!value)
        fault_set(err, FAULT_INVALID, "not JSON at line %d, column %d: %s%s", error.line,
                  error.column, error.text, hint_at(text, size - skip, &error));
    return value;
}

const json_t *json_member(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}
