/* This module looks for words in the name of a block or biome. The name mod:Tall_grass2 is spelt
 * _tall_grass_#_$, so that a pattern can ask for a whole word, a number or the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    WORDS_BYTES = 128
};

struct words {
    char text[WORDS_BYTES];
};

/* The first takes what follows the last colon, and the second what comes before it. */
struct words words_of(const char *name, size_t length);
struct words words_of_mod(const char *name, size_t length);
/* Tells whether the words hold any of the patterns, which have spaces between them. A pattern that
 * starts with ^ must begin at the first letter. */
bool words_match(const struct words *words, const char *patterns);
