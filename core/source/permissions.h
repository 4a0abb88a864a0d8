/* Explains why we may not read a game's file, and what the operator can do about it. */
#pragma once

#include <stdbool.h>

/* Tells whether permissions keep us from reading the file, or from listing and entering the folder.
 */
bool permission_is_denied(const char *path);
/* Returns a sentence that names the file or folder in the way, and the recipe. */
char *permission_advice(const char *path);
