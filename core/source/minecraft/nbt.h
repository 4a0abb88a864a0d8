/* This module walks Minecraft's NBT in place, without building a tree. After a read past the end,
 * or any other error, all later reads give nothing. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum nbt_tag {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTES,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INTS,
    NBT_LONGS,
};

struct nbt {
    const unsigned char *at, *end;
    bool is_broken;
};

/* The text is not NUL-terminated. */
struct nbt_text {
    const char *bytes;
    size_t size;
};

struct nbt_field {
    enum nbt_tag tag;
    struct nbt_text name;
};

static inline bool nbt_text_is(struct nbt_text text, const char *literal)
{
    return text.size == strlen(literal) && memcmp(text.bytes, literal, text.size) == 0;
}

static inline bool nbt_text_ends_with(struct nbt_text text, const char *ending)
{
    size_t size = strlen(ending);
    return text.size >= size && memcmp(text.bytes + text.size - size, ending, size) == 0;
}

#define NAMESPACE "minecraft:"

/* Returns the name without the game's own namespace. A mod's namespace stays. */
static inline struct nbt_text nbt_text_local(struct nbt_text name)
{
    size_t size = strlen(NAMESPACE);
    bool has_it = name.size > size && memcmp(name.bytes, NAMESPACE, size) == 0;
    return has_it ? (struct nbt_text){name.bytes + size, name.size - size} : name;
}

static inline bool nbt_field_is(struct nbt_field field, enum nbt_tag tag, const char *name)
{
    return field.tag == tag && nbt_text_is(field.name, name);
}

static inline void nbt_give_up(struct nbt *nbt)
{
    nbt->is_broken = true;
    nbt->at = nbt->end;
}

/* Advances by `size` bytes, and returns whether there were so many. */
static inline bool nbt_take(struct nbt *nbt, size_t size)
{
    if (size > (size_t)(nbt->end - nbt->at)) {
        nbt_give_up(nbt);
        return false;
    }
    nbt->at += size;
    return true;
}

static inline uint32_t nbt_number(struct nbt *nbt, size_t size)
{
    const unsigned char *bytes = nbt->at;
    uint32_t value = 0;
    if (nbt_take(nbt, size))
        memcpy(&value, bytes, size);
    return be32toh(value) >> 8 * (sizeof value - size);
}

static inline struct nbt_text nbt_string(struct nbt *nbt)
{
    size_t size = nbt_number(nbt, 2);
    const char *bytes = (const char *)nbt->at;
    return (struct nbt_text){bytes, nbt_take(nbt, size) ? size : 0};
}

/* Finds the next field of a compound, whose value must then be read or skipped. Returns false at
 * the compound's end. */
static inline bool nbt_next(struct nbt *nbt, struct nbt_field *field)
{
    field->tag = nbt_number(nbt, 1);
    if (field->tag == NBT_END)
        return false;
    field->name = nbt_string(nbt);
    return !nbt->is_broken;
}

/* Reads the start of a list, and returns how many items follow. */
static inline size_t nbt_list(struct nbt *nbt, enum nbt_tag *item)
{
    *item = nbt_number(nbt, 1);
    int32_t count = (int32_t)nbt_number(nbt, 4);
    if (count > nbt->end - nbt->at)
        nbt_give_up(nbt);
    return nbt->is_broken || count < 0 || *item == NBT_END ? 0 : count;
}

/* Returns where the big-endian numbers start. An item has `size` bytes. */
static inline const unsigned char *nbt_array(struct nbt *nbt, size_t size, size_t *count)
{
    *count = nbt_number(nbt, 4);
    const unsigned char *bytes = nbt->at;
    if (!nbt_take(nbt, *count * size))
        *count = 0;
    return bytes;
}

const unsigned char *nbt_longs(struct nbt *nbt, size_t *count);
/* The tag is one of NBT_BYTE to NBT_INT. */
int32_t nbt_integer(struct nbt *nbt, enum nbt_tag tag);
void nbt_skip(struct nbt *nbt, enum nbt_tag tag);
void nbt_skip_items(struct nbt *nbt, enum nbt_tag item, size_t count);
