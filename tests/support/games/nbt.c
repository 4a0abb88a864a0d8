#include "tests/support/games/nbt.h"

#include "core/source/minecraft/nbt.h"

#include <jansson.h>
#include <libdeflate.h>
#include <stdio.h>

static _Thread_local bool is_little_endian;

static void put_number(struct buffer *out, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        buffer_append(out, &(uint8_t){value >> 8 * (is_little_endian ? i : size - 1 - i)}, 1);
}

static void put_string(struct buffer *out, const char *string, size_t size)
{
    put_number(out, size, 2);
    buffer_append(out, string, size);
}

static enum nbt_tag tag_of(const json_t *value, const char *type)
{
    if (json_is_array(value))
        return *type == 'I' ? NBT_INTS : NBT_LIST;
    if (json_is_integer(value))
        return *type == 'L' ? NBT_LONG : NBT_INT;
    if (json_is_real(value))
        return *type == 'F' ? NBT_FLOAT : NBT_DOUBLE;
    return json_is_string(value) ? NBT_STRING : value ? NBT_COMPOUND : NBT_END;
}

static void put_value(struct buffer *out, json_t *value, const char *type)
{
    enum nbt_tag tag = tag_of(value, type);
    union {
        double whole;
        uint64_t bits;
        float single;
    } real = {json_real_value(value)};
    if (tag == NBT_FLOAT)
        real.single = (float)real.whole;
    if (json_is_number(value))
        put_number(out, json_is_real(value) ? real.bits : (uint64_t)json_integer_value(value),
                   tag == NBT_INT || tag == NBT_FLOAT ? 4 : 8);
    if (tag == NBT_STRING)
        put_string(out, json_string_value(value), json_string_length(value));
    if (tag == NBT_LIST)
        put_number(out, tag_of(json_array_get(value, 0), type), 1);
    if (json_is_array(value))
        put_number(out, json_array_size(value), 4);
    for (size_t i = 0; i < json_array_size(value); i++)
        put_value(out, json_array_get(value, i), type);
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member) {
        size_t size = strlen(name);
        size -= size > 2 && name[size - 2] == ':' ? 2 : 0;
        const char *own_type = name[size] ? name + size + 1 : "";
        put_number(out, tag_of(member, own_type), 1);
        put_string(out, name, size);
        put_value(out, member, own_type);
    }
    if (tag == NBT_COMPOUND)
        put_number(out, NBT_END, 1);
}

struct bytes nbt_of(const char *source)
{
    char *quoted = text("%s", source);
    for (char *c = quoted; (c = strchr(c, '\''));)
        *c = '"';
    json_error_t error;
    json_t *root = json_loads(quoted, 0, &error);
    expect(root, "%s in %s", error.text, quoted);
    struct buffer out = {0};
    put_number(&out, NBT_COMPOUND, 1);
    put_number(&out, 0, 2);
    put_value(&out, root, "");
    json_decref(root);
    return bytes_from(&out);
}

struct bytes little_nbt_of(const char *source)
{
    is_little_endian = true;
    struct bytes nbt = nbt_of(source);
    is_little_endian = false;
    return nbt;
}

void write_dat(const char *path, const char *source)
{
    struct bytes plain = nbt_of(source), packed = bytes_repeated(0, plain.size + 1000);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    packed.size =
        libdeflate_gzip_compress(compressor, plain.data, plain.size, packed.data, packed.size);
    libdeflate_free_compressor(compressor);
    write_file(text("%s_new", path), packed);
    expect(rename(text("%s_new", path), path) == 0, "cannot write %s", path);
}

struct mc_chunk with_fields(struct mc_chunk chunk, const char *source)
{
    enum {
        ROOT_BYTES = 3
    };
    static const char level[] = "\x0a\0\5Level";
    struct bytes plain = mc_chunk_nbt(chunk), fields = nbt_of(source);
    const char *inner = memmem(plain.data, plain.size, level, sizeof level - 1);
    size_t start = inner ? inner - plain.data + sizeof level - 1 : ROOT_BYTES;
    struct buffer out = {0};
    buffer_append(&out, plain.data, start);
    buffer_append(&out, fields.data + ROOT_BYTES, fields.size - ROOT_BYTES - 1);
    buffer_append(&out, plain.data + start, plain.size - start);
    chunk.nbt = bytes_from(&out);
    return chunk;
}
