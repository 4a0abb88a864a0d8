/* These functions look values up by name, for the small pieces of NBT where speed matters little.
 * Whatever is missing, damaged or of another type gives a value with the tag NBT_END, or false. */
#pragma once

#include "core/base/fault.h"
#include "core/base/memory.h"
#include "core/source/minecraft/nbt.h"

struct nbt_value {
    enum nbt_tag tag;
    struct nbt at;
};

struct nbt_items {
    struct nbt_value next;
    size_t left;
};

/* Reads a .dat file, gzipped or not. Its root compound points into `plain`. */
bool nbt_file_read(const char *path, struct buffer *plain, struct nbt_value *root,
                   struct fault *err);
/* Tells whether the bytes, which are not compressed, hold a whole compound. */
bool nbt_find_root(const struct buffer *plain, struct nbt_value *root);

struct nbt_value nbt_member(struct nbt_value compound, const char *name);
/* The value is a list or an array of ints. */
struct nbt_items nbt_items_of(struct nbt_value list);
bool nbt_items_next(struct nbt_items *items, struct nbt_value *item);

/* The value is a finite number of any type but long. */
bool nbt_to_number(struct nbt_value value, double *number);
/* The value is a list or array of exactly `count` such numbers. */
bool nbt_to_numbers(struct nbt_value list, double *numbers, size_t count);
/* Gives a string as valid UTF-8, for the caller to free, or NULL. */
char *nbt_to_text(struct nbt_value value);
