/* A server's settings are names with texts. Of a repeated name the last counts, as in the games. */
#pragma once

#include "core/base/file.h"

/* A zeroed set is empty. */
struct properties {
    text_list names, values;
};

/* Reads the format of Java's Properties, with its escapes and continued lines. */
bool properties_read(struct properties *properties, const char *path, struct fault *err);
void properties_add(struct properties *properties, const char *name, const char *value);
void properties_clear(struct properties *properties);

/* Names match in any letter case. This gives the value as it stands, or NULL. */
const char *properties_exact(const struct properties *properties, const char *name);
/* Gives a trimmed copy, or NULL if the value is missing or empty. */
char *properties_text(const struct properties *properties, const char *name);
bool properties_say(const struct properties *properties, const char *name, const char *word);
/* Gives 0 unless it is a whole number from 1 to `most`. */
int properties_count(const struct properties *properties, const char *name, int most);
