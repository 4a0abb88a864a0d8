#include "core/source/claims/people.h"

#include "core/base/file.h"
#include "core/base/yaml.h"
#include "core/layer/name.h"
#include "core/source/claims/notations.h"
#include "core/source/minecraft/markers/players.h"

#include <ctype.h>

#define USER_FILE_BYTES_MAX (4 * MIB)

enum {
    UUID_LENGTH = 36
};

bool is_uuid(const char *text)
{
    return strspn(text, "0123456789abcdef-") == UUID_LENGTH && !text[UUID_LENGTH];
}

static struct name lower_case(const char *text)
{
    struct name name = {0};
    for (size_t i = 0; text[i] && i < NAME_LENGTH_MAX; i++)
        name.text[i] = (char)tolower((unsigned char)text[i]);
    return name;
}

/* The latest entry comes first. */
bool people_parse_user_cache(const struct file_text *text, struct file_content *content,
                             struct fault *err)
{
    if (text->size > USER_CACHE_BYTES_MAX)
        return fail(err, FAULT_PAST_LIMIT, "it is far larger than the game makes it");
    json_t *entries = json_parse(text->bytes, text->size, err), *entry;
    size_t index;
    content->facts = json_object();
    json_array_foreach (entries, index, entry) {
        const char *id = text_at(entry, "uuid"), *name = text_at(entry, "name");
        if (!is_uuid(id) || !*name)
            continue;
        if (!json_object_get(content->facts, id))
            json_object_set_new(content->facts, id, json_string(name));
        if (!json_object_get(content->facts, lower_case(name).text))
            json_object_set_new(content->facts, lower_case(name).text, json_string(id));
    }
    json_decref(entries);
    return entries;
}

const char *people_find(const struct people *people, const char *person)
{
    return json_string_value(json_object_get(people->known, lower_case(person).text));
}

const char *people_id(const struct people *people, const char *person)
{
    return people->ids_are_names || is_uuid(person) ? person : people_find(people, person);
}

/* Only this one line is parsed, since the file also holds homes and an address. */
static char *name_from_essentials(const char *folder, const char *id)
{
    char *path = text_format("%s/%s.yml", folder, id), *name = NULL;
    struct buffer bytes = {0};
    struct fault ignored;
    buffer_append_text(&bytes, "\n");
    const char *line = file_read(path, USER_FILE_BYTES_MAX, &bytes, &ignored)
                           ? strstr((char *)bytes.bytes, "\nlast-account-name:")
                           : NULL;
    json_t *entry = line ? yaml_parse(line, 1 + strcspn(line + 1, "\n"), &ignored) : NULL;
    if (*text_at(entry, "last-account-name"))
        name = text_copy(text_at(entry, "last-account-name"));
    json_decref(entry);
    buffer_clear(&bytes);
    free(path);
    return name;
}

char *people_name(const struct people *people, const char *person, const char *hint,
                  json_t *remembered)
{
    if (!is_uuid(person))
        return text_copy(person);
    char *name = text_copy(people_find(people, person));
    if (!name)
        name = text_copy(hint ? hint : json_string_value(json_object_get(remembered, person)));
    if (!name && people->essentials)
        name = name_from_essentials(people->essentials, person);
    if (name)
        json_object_set_new(remembered, person, json_string(name));
    return name ? name : text_copy(person);
}
