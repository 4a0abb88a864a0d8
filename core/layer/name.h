/* The names of maps and layers: 1 to 64 of A-Z a-z 0-9 _ . - */
#pragma once

#include "core/base/fault.h"
#include "core/base/text.h"

enum {
    NAME_LENGTH_MAX = 64,
    LAYERS_MAX = 32
};

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"
#define WORLD_LAYER "world"
#define CLAIMS_LAYER "claims"

/* Padded with zeros, so that it can be part of a hash key. */
struct name {
    char text[NAME_LENGTH_MAX + 1];
};

/* For text that is known to be a name. */
struct name name_of(const char *text);
/* `what` is "layer" or "map", for the message. */
bool name_parse(struct name *name, const char *text, const char *what, struct fault *err);

static inline bool name_is(const struct name *name, const char *text)
{
    return text_equal(name->text, text);
}

/* In a pattern, "*" stands for any characters. */
bool name_pattern_check(const char *pattern, struct fault *err);
bool name_matches_any(const char *name, const text_list *patterns);

/* In order and without repeats. */
struct layer_list {
    int count;
    struct name names[LAYERS_MAX];
};

bool layer_list_has(const struct layer_list *list, const char *name);
bool layer_list_add(struct layer_list *list, const char *name, struct fault *err);
/* Adds the names in "a,b". */
bool layer_list_parse(struct layer_list *list, const char *text, struct fault *err);
