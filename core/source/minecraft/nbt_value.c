#include "core/source/minecraft/nbt_value.h"

#include "core/base/file.h"

#include <libdeflate.h>
#include <math.h>
#include <utf8proc.h>

#define FILE_BYTES_MAX (32 * MIB)

/* A gzip stream ends with its plain size. */
static bool unzip(const struct buffer *packed, struct buffer *plain)
{
    uint32_t size = 0;
    if (packed->size >= sizeof size)
        memcpy(&size, packed->bytes + packed->size - sizeof size, sizeof size);
    struct libdeflate_decompressor *inflater = must(libdeflate_alloc_decompressor());
    bool ok = size && size <= FILE_BYTES_MAX &&
              libdeflate_gzip_decompress(inflater, packed->bytes, packed->size,
                                         buffer_reserve(plain, size), size,
                                         &plain->size) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return ok;
}

bool nbt_find_root(const struct buffer *plain, struct nbt_value *root)
{
    struct nbt nbt = {plain->bytes, plain->bytes + plain->size, false};
    struct nbt_field field;
    if (!nbt_next(&nbt, &field) || field.tag != NBT_COMPOUND)
        return false;
    *root = (struct nbt_value){NBT_COMPOUND, nbt};
    nbt_skip(&nbt, NBT_COMPOUND);
    return !nbt.is_broken;
}

bool nbt_file_read(const char *path, struct buffer *plain, struct nbt_value *root,
                   struct fault *err)
{
    struct buffer file = {0};
    bool ok = file_read(path, FILE_BYTES_MAX, &file, err);
    bool is_plain = ok && file.size && file.bytes[0] == NBT_COMPOUND;
    if (is_plain)
        buffer_append(plain, file.bytes, file.size);
    ok = ok && (((is_plain || unzip(&file, plain)) && nbt_find_root(plain, root)) ||
                fail(err, FAULT_DAMAGED, "%s is cut short, damaged, or larger than 32 MiB", path));
    buffer_clear(&file);
    return ok;
}

struct nbt_value nbt_member(struct nbt_value compound, const char *name)
{
    for (struct nbt_field field; compound.tag == NBT_COMPOUND && nbt_next(&compound.at, &field);) {
        if (nbt_text_is(field.name, name))
            return (struct nbt_value){field.tag, compound.at};
        nbt_skip(&compound.at, field.tag);
    }
    return (struct nbt_value){0};
}

struct nbt_items nbt_items_of(struct nbt_value list)
{
    struct nbt_items items = {{NBT_INT, list.at}, 0};
    if (list.tag == NBT_LIST)
        items.left = nbt_list(&items.next.at, &items.next.tag);
    else if (list.tag == NBT_INTS)
        items.left = (uint32_t)nbt_integer(&items.next.at, NBT_INT);
    return items;
}

bool nbt_items_next(struct nbt_items *items, struct nbt_value *item)
{
    if (!items->left)
        return false;
    items->left--;
    *item = items->next;
    nbt_skip(&items->next.at, item->tag);
    return !items->next.at.is_broken;
}

bool nbt_to_number(struct nbt_value value, double *number)
{
    union {
        uint32_t halves[2]; /* the low one first */
        float single;
        double whole;
    } bits = {0};
    if (value.tag == NBT_DOUBLE)
        bits.halves[1] = nbt_integer(&value.at, NBT_INT);
    if (value.tag == NBT_DOUBLE || value.tag == NBT_FLOAT) {
        bits.halves[0] = nbt_integer(&value.at, NBT_INT);
        *number = value.tag == NBT_FLOAT ? bits.single : bits.whole;
    } else if (value.tag >= NBT_BYTE && value.tag <= NBT_INT)
        *number = nbt_integer(&value.at, value.tag);
    else
        return false;
    return !value.at.is_broken && isfinite(*number);
}

bool nbt_to_numbers(struct nbt_value list, double *numbers, size_t count)
{
    struct nbt_items items = nbt_items_of(list);
    bool ok = items.left == count;
    struct nbt_value item;
    for (size_t i = 0; ok && i < count; i++)
        ok = nbt_items_next(&items, &item) && nbt_to_number(item, &numbers[i]);
    return ok;
}

/* Java writes a character beyond U+FFFF as two surrogates of three bytes each. */
static void join_surrogates(char *text)
{
    unsigned char *in = (unsigned char *)text, *out = in;
    while (*in)
        if (in[0] == 0xed && in[1] >> 4 == 0xa && in[2] && in[3] == 0xed && in[4] >> 4 == 0xb &&
            in[5]) {
            int high = (in[1] & 15) << 6 | (in[2] & 63), low = (in[4] & 15) << 6 | (in[5] & 63);
            out += utf8proc_encode_char(0x10000 + (high << 10 | low), out);
            in += 6;
        } else
            *out++ = *in++;
    *out = 0;
}

char *nbt_to_text(struct nbt_value value)
{
    if (value.tag != NBT_STRING)
        return NULL;
    struct nbt_text string = nbt_string(&value.at);
    char *text = must(strndup(string.bytes, string.size));
    join_surrogates(text);
    text_mend_utf8(text);
    return text;
}
