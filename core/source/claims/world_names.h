/* Plugins and mods each have their own names for a Minecraft dimension. */
#pragma once

#include "core/source/minecraft/folders.h"

struct world_names {
    char *server; /* the server's folder, or NULL if the world lies in none */
    text_list all;
};

/* `named_path` is the source's, by which a server is found whose world is a link to elsewhere. */
struct world_names world_names_of(const struct dimension_home *home, const char *named_path);
void world_names_clear(struct world_names *names);
