#include "core/source/luanti/identity.h"

#include <stdio.h>

char *luanti_setting(const char *text, const char *key)
{
    char *copy = text_copy(text), *lines = copy, *found = NULL;
    int depth = 0; /* A group, such as a noise's parameters, has a seed of its own. */
    for (char *value; (value = strsep(&lines, "\r\n"));) {
        char *name = text_trim(strsep(&value, "=")), *trimmed = value ? text_trim(value) : NULL;
        if (trimmed && !depth && text_equal(name, key))
            text_replace(&found, trimmed);
        depth += trimmed ? text_equal(trimmed, "{") : -(depth && text_equal(name, "}"));
        free(trimmed);
        free(name);
    }
    free(copy);
    return found;
}

/* Leaves the value NULL if there is no such file. One without its last line is being written. */
static bool read_setting(const char *folder, const char *name, const char *end, const char *key,
                         char **value, struct fault *err)
{
    char *path = path_join(folder, name);
    struct buffer content = {0};
    bool ok = !file_exists(path) || file_read(path, 16 * MIB, &content, err);
    const char *text = ok && content.bytes ? (const char *)content.bytes : "";
    if (strstr(text, end) || text_has_ending(text, "\n"))
        *value = luanti_setting(text, key);
    buffer_clear(&content);
    free(path);
    return ok;
}

bool luanti_identity_read(const char *folder, struct identity *identity, struct fault *err)
{
    char *seed = NULL, *time = NULL;
    bool ok = read_setting(folder, "map_meta.txt", "[end_of_params]", "seed", &seed, err) &&
              read_setting(folder, "env_meta.txt", "EnvArgsEnd", "game_time", &time, err);
    int64_t seconds;
    if (seed && text_is_label(seed, IDENTITY_ID_MAX))
        snprintf(identity->id, sizeof identity->id, "%s", seed);
    if (time && text_to_integer(time, &seconds) && seconds >= 0 && seconds <= UINT32_MAX)
        identity->clock = 1 + seconds;
    free(seed);
    free(time);
    return ok;
}
