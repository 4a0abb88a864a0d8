#include "core/source/textures/lua_nodes.h"

#include <ctype.h>

/* A token is a word, a string without its quotes, or one other character. */
struct token {
    enum {
        TOKEN_END,
        TOKEN_STRING,
        TOKEN_OTHER
    } kind;
    const char *text;
    size_t size;
};

/* Returns the end of a [[long bracket]] that starts here, or NULL if none does. */
static const char *pass_long_bracket(const char *at)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[1 + level] != '[')
        return NULL;
    for (; *at; at++)
        if (*at == ']' && strspn(at + 1, "=") == level && at[1 + level] == ']')
            return at + level + 2;
    return at;
}

static const char *pass_blanks(const char *at)
{
    while (at += strspn(at, " \t\r\n"), at[0] == '-' && at[1] == '-') {
        const char *end = pass_long_bracket(at + 2);
        at = end ? end : strchrnul(at, '\n');
    }
    return at;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static struct token next_token(const char **cursor)
{
    const char *start = pass_blanks(*cursor), *end = pass_long_bracket(start);
    if (*start == '"' || *start == '\'') {
        for (end = start + 1; *end && *end != *start; end++)
            end += *end == '\\' && end[1];
        *cursor = end + (*end != '\0');
        return (struct token){TOKEN_STRING, start + 1, end - start - 1};
    }
    if (!end)
        for (end = start + (*start != '\0'); is_in_word(*start) && is_in_word(*end);)
            end++;
    *cursor = end;
    return (struct token){*start ? TOKEN_OTHER : TOKEN_END, start, end - start};
}

static bool token_is(struct token token, const char *text)
{
    return token.size == strlen(text) && memcmp(token.text, text, token.size) == 0;
}

static bool take(const char **cursor, const char *text)
{
    const char *after = *cursor;
    struct token token = next_token(&after);
    bool is_there = token.kind == TOKEN_OTHER && token_is(token, text);
    *cursor = is_there ? after : *cursor;
    return is_there;
}

/* A tile may have modifiers and overlays, as in (stone.png^ore.png)^[brighten. */
static char *texture_in(struct token tile)
{
    const char *end = memmem(tile.text, tile.size, ".png", strlen(".png")), *start = end;
    while (end && start > tile.text && (is_in_word(start[-1]) || strchr("-.", start[-1])))
        start--;
    return start != end ? text_format("%.*s.png", (int)(end - start), start) : NULL;
}

/* Reads to the end of the call. */
static void read_definition(const char **cursor, struct lua_node *node)
{
    bool is_in_tiles = false;
    for (int depth = 1; depth > 0;) {
        struct token token = next_token(cursor);
        if (token.kind == TOKEN_END)
            return;
        if (token.kind == TOKEN_OTHER) {
            depth += strchr("({", *token.text) ? 1 : strchr(")}", *token.text) ? -1 : 0;
            bool ends_field = depth == 2 && token_is(token, ",");
            is_in_tiles = token_is(token, "tiles") || (is_in_tiles && !ends_field);
        } else if (is_in_tiles && !node->texture)
            node->texture = texture_in(token);
        else
            node->is_sprite |= token_is(token, "plantlike") || token_is(token, "torchlike") ||
                               token_is(token, "signlike") || token_is(token, "firelike");
    }
}

void lua_nodes_find(const char *code, lua_node_list *nodes)
{
    for (struct token token; (token = next_token(&code)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_OTHER || !token_is(token, "register_node") || !take(&code, "("))
            continue;
        struct token name = next_token(&code);
        if (name.kind != TOKEN_STRING || !take(&code, ","))
            continue;
        struct lua_node node = {0};
        read_definition(&code, &node);
        int colon = name.size && *name.text == ':'; /* It lets a mod use another's prefix. */
        if (node.texture) {
            node.name = text_format("%.*s", (int)name.size - colon, name.text + colon);
            *list_add(nodes) = node;
        }
    }
}

void lua_nodes_clear(lua_node_list *nodes)
{
    list_each (node, nodes) {
        free(node->name);
        free(node->texture);
    }
    free(nodes->items);
}
