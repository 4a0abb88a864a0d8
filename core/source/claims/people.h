/* Plugins name a player by UUID, or in old files by name. These functions find the other. */
#pragma once

#include "core/source/claims/file_cache.h"

struct people {
    json_t *known;      /* names by UUID, and UUIDs by name in lower case; may be NULL */
    char *essentials;   /* the folder of EssentialsX's user files, or NULL */
    bool ids_are_names; /* as in Luanti */
};

bool is_uuid(const char *text);

/* Parses a server's usercache.json into what is `known`. */
file_parser people_parse_user_cache;

/* Gives the name that the server has for a UUID, or the UUID for a name, or NULL. */
const char *people_find(const struct people *people, const char *person);
/* Gives the player's id, or NULL if that is not known. */
const char *people_id(const struct people *people, const char *person);
/* The server forgets a name after a month, so `remembered` has those by UUID that were found
 * before, and gets this one. `hint` may be NULL. Without any name it gives the UUID. The caller
 * frees it. */
char *people_name(const struct people *people, const char *person, const char *hint,
                  json_t *remembered);
