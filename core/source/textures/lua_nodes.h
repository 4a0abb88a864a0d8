/* This module finds the nodes that a Luanti mod registers, by reading its Lua without running it.
 * It sees only the calls that spell out a node's name and its texture. */
#pragma once

#include "core/base/text.h"

struct lua_node {
    char *name;
    char *texture; /* It is the file name of the first tile, which is the top. */
    bool is_sprite;
};

typedef LIST(struct lua_node) lua_node_list;

void lua_nodes_find(const char *code, lua_node_list *nodes);
void lua_nodes_clear(lua_node_list *nodes);
