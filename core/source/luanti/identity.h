/* A Luanti world is known by its seed and the seconds that it has run. */
#pragma once

#include "core/source/source.h"

/* The folder is the world's. */
bool luanti_identity_read(const char *folder, struct identity *identity, struct fault *err);
/* The text has lines of "key = value". This gives NULL if none has the key. The caller frees it. */
char *luanti_setting(const char *text, const char *key);
