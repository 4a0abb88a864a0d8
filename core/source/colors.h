/* The colours of a game's blocks, by name. A file has a line for each:
 *
 *     default:stone 128 128 128       red, green, blue, and perhaps alpha
 *     create:zinc_ore 707070          or the same in hexadecimal
 *     glass none                      looked through
 *     mod:fir_leaves 8c8c8c foliage   tinted by the biome: grass, foliage or water
 *     biome:mod:moor 8a9a5b grass     a biome's tint, or without the last word its grass and
 * foliage
 *
 * "#" starts a comment, and a later line wins. */
#pragma once

#include "core/source/source.h"
#include "core/source/tints.h"

#define BIOME_PREFIX "biome:"

struct tinted_color {
    pixel color;
    enum tint tint;
};

/* Returns the word that a file has for a tint, which is empty for none. */
const char *tint_name(enum tint tint);

struct colors *colors_new(void);
void colors_free(struct colors *colors);

/* From now on, a name with this prefix means the same as without it. The prefix is borrowed. */
void colors_imply_prefix(struct colors *colors, const char *prefix);

/* `origin` is for messages. Lines that make no sense are added to `warnings`. */
void colors_add_text(struct colors *colors, const char *text, const char *origin,
                     text_list *warnings);
bool colors_add_file(struct colors *colors, const char *path, text_list *warnings,
                     struct fault *err);
/* The stamp changes whenever the colours may have. */
int64_t colors_stamp(const struct colors *colors);

/* Any thread may look colours up, once all are added. The colour is 0 for a block that is looked
 * through. The first function applies the usual tints. */
bool colors_find(const struct colors *colors, const char *name, size_t length, pixel *color);
bool colors_find_tinted(const struct colors *colors, const char *name, size_t length,
                        struct tinted_color *found);

/* Replaces the tints that a biome has lines for. Its name needs no prefix if no block has it. */
bool colors_find_biome(const struct colors *colors, const char *name, size_t length,
                       struct tints *tints);

/* Old worlds store numbers for blocks. The second function gives NULL for one without a name. */
void colors_name_number(struct colors *colors, unsigned number, const char *name);
const char *colors_name_of_number(const struct colors *colors, unsigned number);

/* Counts a block without a colour. Any thread may call it. */
void colors_note_unknown(struct colors *colors, const char *name, size_t length, int64_t count);
/* Returns a list like "a (12), b (3) and 4 more", the commonest first, or NULL. The caller frees
 * it. */
char *colors_sum_up_unknown(struct colors *colors);
