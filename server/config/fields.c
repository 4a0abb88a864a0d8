#include "server/config/fields.h"

#include "core/base/file.h"
#include "core/layer/name.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void entry_refuse(const struct entry *entry, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *list_add(&entry->diagnostics->errors) =
        text_format("%s: %s%s%s", entry->file, entry->place, *entry->place ? ": " : "", message);
}

static void refuse_key(const struct entry *entry, const struct field *fields)
{
    struct buffer known = {0};
    for (const struct field *field = fields; field->name; field++)
        if (field->read)
            buffer_printf(&known, "%s%s", known.size ? ", " : "", field->name);
    entry_refuse(entry, "unknown key; the keys here are %.*s", (int)known.size, known.bytes);
    buffer_clear(&known);
}

bool read_fields(const struct entry *object, const struct field *fields)
{
    if (!json_is_object(object->value)) {
        entry_refuse(object, "must be an object: {...}");
        return false;
    }
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object->value, key, value) {
        const struct field *field = fields;
        while (field->name && !text_equal(field->name, key))
            field++;
        char *place = text_format("%s%s%s", object->place, *object->place ? "." : "", key);
        struct entry entry = {
            object->file, object->diagnostics, place, value, (char *)object->target + field->offset,
            field};
        if (!field->name)
            refuse_key(&entry, fields);
        else if (field->read && !json_is_null(value))
            field->read(&entry);
        free(place);
    }
    return true;
}

void read_items(const struct entry *list, entry_reader *read)
{
    if (!json_is_array(list->value))
        entry_refuse(list, "must be a list: [...]");
    for (size_t i = 0; i < json_array_size(list->value); i++) {
        char *place = text_format("%s[%zu]", list->place, i);
        struct entry item = *list;
        item.place = place;
        item.value = json_array_get(list->value, i);
        read(&item);
        free(place);
    }
}

const char *entry_text(const struct entry *entry)
{
    if (json_string_length(entry->value))
        return json_string_value(entry->value);
    entry_refuse(entry, "must be text in quotes, and not empty");
    return NULL;
}

void read_flag(const struct entry *entry)
{
    if (json_is_boolean(entry->value))
        *(bool *)entry->target = json_is_true(entry->value);
    else
        entry_refuse(entry, "must be true or false, without quotes");
}

static bool is_in_range(const struct entry *entry, bool must_be_whole)
{
    double number = json_number_value(entry->value);
    if (json_is_number(entry->value) && number >= entry->field->least &&
        number <= entry->field->most && (!must_be_whole || number == floor(number)))
        return true;
    entry_refuse(entry, "must be a %snumber from %.10g to %.10g%s", must_be_whole ? "whole " : "",
                 entry->field->least, entry->field->most,
                 json_is_string(entry->value) ? ", without quotes" : "");
    return false;
}

void read_integer(const struct entry *entry)
{
    if (is_in_range(entry, true))
        *(int *)entry->target = (int)json_number_value(entry->value);
}

void read_number(const struct entry *entry)
{
    if (is_in_range(entry, false))
        *(double *)entry->target = json_number_value(entry->value);
}

void read_mebibytes(const struct entry *entry)
{
    if (is_in_range(entry, false))
        *(size_t *)entry->target = (size_t)(json_number_value(entry->value) * MIB);
}

void read_text(const struct entry *entry)
{
    text_replace(entry->target, entry_text(entry));
}

char *entry_path(const struct entry *entry)
{
    const char *text = entry_text(entry), *home = getenv("HOME");
    if (!text)
        return NULL;
    bool is_in_home = home && text_starts_with(text, "~/");
    char *folder = is_in_home ? text_copy(home) : path_parent(entry->file);
    char *path = path_join(folder, is_in_home ? text + 2 : text);
    free(folder);
    return path;
}

void read_path(const struct entry *entry)
{
    char *path = entry_path(entry);
    if (!path)
        return;
    free(*(char **)entry->target);
    *(char **)entry->target = path_resolve(path);
    free(path);
}

void read_name(const struct entry *entry)
{
    const char *text = entry_text(entry);
    struct fault err;
    if (text && !name_parse(entry->target, text, "valid", &err))
        entry_refuse(entry, "%s", err.message);
}
