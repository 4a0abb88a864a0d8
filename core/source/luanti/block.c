#include "core/source/luanti/block.h"

#include "core/source/luanti/turns.h"

#include <libdeflate.h>
#include <sys/param.h>
#include <zstd.h>
#include <zstd_errors.h>

#define UNPACKED_MAX (64 * MIB)

enum {
    VERSION_OLDEST = 25,
    VERSION_WITH_LIGHTING = 27,
    VERSION_ZSTD = 29,
    NODES = CHUNK_PIXELS * CHUNK_SIDE,
    NODE_BYTES = 4 * NODES, /* all ids, of two bytes each, and then the parameters */
    PARAM2_OFFSET = 3 * NODES,
    WIDTHS = 0x0202, /* of an id and of its parameters */
    FLAGS_BYTES = 1,
    LIGHTING_BYTES = 2,
    TIMESTAMP_BYTES = 4,
    OBJECT_HEAD_BYTES = 13,
    NAMELESS = SECTION_CELLS,
};

struct block_reader {
    const struct block_rules *rules;
    ZSTD_DCtx *zstd;
    struct libdeflate_decompressor *zlib;
    struct buffer unpacked;
    struct buffer last_air; /* untouched sky is the same bytes again and again */

    /* The fields below describe the block that is being read. */
    const uint8_t *ids;
    struct slice metadata;
    uint8_t inflated_nodes[NODE_BYTES];
    struct section_blocks *section;
    struct section_blocks names;       /* It serves a block of which only the signs are wanted. */
    LIST(uint16_t) named;              /* These ids have names. */
    uint16_t index_of[UINT16_MAX + 1]; /* Each is an id's place in the palette, XOR NAMELESS. */
};

/* Reading past the end gives zeros and sets `is_short`. */
struct cursor {
    const uint8_t *at;
    size_t left;
    bool is_short;
};

struct block_reader *block_reader_new(const struct block_rules *rules)
{
    struct block_reader *reader = NEW(struct block_reader);
    reader->rules = rules;
    reader->zstd = must(ZSTD_createDCtx());
    reader->zlib = must(libdeflate_alloc_decompressor());
    buffer_reserve(&reader->unpacked, (size_t)2 * NODE_BYTES);
    return reader;
}

void block_reader_free(struct block_reader *reader)
{
    ZSTD_freeDCtx(reader->zstd);
    libdeflate_free_decompressor(reader->zlib);
    buffer_clear(&reader->unpacked);
    buffer_clear(&reader->last_air);
    free(reader->named.items);
    free(reader->names.types.items);
    free(reader);
}

static const uint8_t *take(struct cursor *in, size_t size)
{
    const uint8_t *start = in->at;
    in->is_short |= size > in->left;
    size = MIN(size, in->left);
    in->at += size;
    in->left -= size;
    return start;
}

static unsigned u16_at(const uint8_t *bytes)
{
    return bytes[0] << 8 | bytes[1];
}

static unsigned take_u16(struct cursor *in)
{
    const uint8_t *bytes = take(in, 2);
    return in->is_short ? 0 : u16_at(bytes);
}

static bool is_named(const struct block_state *state, const char *name)
{
    return state->length == strlen(name) && memcmp(state->name, name, state->length) == 0;
}

static void take_names(struct block_reader *reader, struct cursor *in)
{
    list_each (id, &reader->named)
        reader->index_of[*id] = 0;
    reader->named.count = 0;
    take(in, 1);
    unsigned count = take_u16(in);
    in->is_short |= count > SECTION_CELLS;
    for (unsigned index = 0; index < count; index++) {
        unsigned id = take_u16(in);
        struct block_state state = {.length = take_u16(in)};
        state.name = (const char *)take(in, state.length);
        if (in->is_short)
            return;
        state.is_air = is_named(&state, "air");
        state.is_ungenerated = is_named(&state, "ignore");
        section_add(reader->section, reader->rules, &state);
        reader->index_of[id] = index ^ NAMELESS;
        *list_add(&reader->named) = id;
    }
}

/* No stream records its size, and what chests and signs hold has no limit. */
static bool make_room(struct buffer *unpacked)
{
    return unpacked->capacity < UNPACKED_MAX && buffer_reserve(unpacked, 2 * unpacked->capacity);
}

static bool open_zstd(struct block_reader *reader, struct cursor in)
{
    struct buffer *out = &reader->unpacked;
    size_t size;
    do
        size = ZSTD_decompressDCtx(reader->zstd, out->bytes, out->capacity, in.at, in.left);
    while (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall && make_room(out));
    if (ZSTD_isError(size))
        return false;
    in = (struct cursor){.at = out->bytes, .left = size};
    take(&in, FLAGS_BYTES + LIGHTING_BYTES + TIMESTAMP_BYTES);
    take_names(reader, &in);
    bool is_sound = take_u16(&in) == WIDTHS;
    reader->ids = take(&in, NODE_BYTES);
    reader->metadata = (struct slice){in.at, in.left};
    return is_sound && !in.is_short;
}

static enum libdeflate_result take_stream(struct block_reader *reader, struct cursor *in, void *out,
                                          size_t room, size_t *size)
{
    size_t used;
    enum libdeflate_result result =
        libdeflate_zlib_decompress_ex(reader->zlib, in->at, in->left, out, room, &used, size);
    if (result == LIBDEFLATE_SUCCESS)
        take(in, used);
    return result;
}

/* The names come last, so the metadata has to be inflated only to find its end. */
static bool open_zlib(struct block_reader *reader, struct cursor in, int version)
{
    take(&in, FLAGS_BYTES + (version >= VERSION_WITH_LIGHTING ? LIGHTING_BYTES : 0));
    if (take_u16(&in) != WIDTHS ||
        take_stream(reader, &in, reader->inflated_nodes, NODE_BYTES, NULL) != LIBDEFLATE_SUCCESS)
        return false;
    reader->ids = reader->inflated_nodes;
    struct buffer *metadata = &reader->unpacked;
    enum libdeflate_result result;
    size_t size = 0;
    do
        result = take_stream(reader, &in, metadata->bytes, metadata->capacity, &size);
    while (result == LIBDEFLATE_INSUFFICIENT_SPACE && make_room(metadata));
    reader->metadata = (struct slice){metadata->bytes, size};
    take(&in, 1);
    for (unsigned objects = take_u16(&in); objects > 0 && !in.is_short; objects--) {
        take(&in, OBJECT_HEAD_BYTES);
        take(&in, take_u16(&in));
    }
    take(&in, TIMESTAMP_BYTES);
    take_names(reader, &in);
    return result == LIBDEFLATE_SUCCESS && !in.is_short;
}

/* The game's order is 256 * z + 16 * y + x, where z grows north. Returns whether all have names. */
static bool unpack_nodes(const struct block_reader *reader, uint16_t *restrict cells)
{
    const uint8_t *id = reader->ids;
    unsigned all = 0;
    for (int z = SECTION_SIDE - 1; z >= 0; z--)
        for (int y = 0; y < SECTION_SIDE; y++)
            for (int x = 0; x < SECTION_SIDE; x++, id += 2)
                all |= cells[(y * SECTION_SIDE + z) * SECTION_SIDE + x] =
                    reader->index_of[u16_at(id)] ^ NAMELESS;
    return !(all & NAMELESS);
}

/* Reads all but the nodes, which a block of air has no need of. */
static bool open_block(struct block_reader *reader, const void *data, size_t size,
                       struct section_blocks *section, struct fault *err)
{
    reader->ids = NULL;
    reader->metadata = (struct slice){0};
    if (!size)
        return fail(err, FAULT_DAMAGED, "it is empty");
    if (size == reader->last_air.size && memcmp(data, reader->last_air.bytes, size) == 0) {
        section_add(section, reader->rules, &(struct block_state){.is_air = true});
        return true;
    }
    reader->section = section;
    struct cursor in = {.at = data, .left = size};
    int version = *take(&in, 1);
    if (version < VERSION_OLDEST || version > VERSION_ZSTD)
        return fail(err, FAULT_DAMAGED, "its version is %d, and chunkmap reads %d to %d", version,
                    VERSION_OLDEST, VERSION_ZSTD);
    if (!(version == VERSION_ZSTD ? open_zstd(reader, in) : open_zlib(reader, in, version)))
        return fail(err, FAULT_DAMAGED, "it is damaged");
    if (section->types.count == 1 && section->types.items->state.is_air) {
        reader->last_air.size = 0;
        buffer_append(&reader->last_air, data, size);
        reader->ids = NULL;
    }
    return true;
}

bool block_read(struct block_reader *reader, const void *data, size_t size,
                struct section_blocks *section, struct fault *err)
{
    if (!open_block(reader, data, size, section, err))
        return false;
    if (reader->ids && !unpack_nodes(reader, section->cells))
        return fail(err, FAULT_DAMAGED, "it has a node without a name");
    if (reader->ids && reader->rules->has_geometry)
        turn_nodes(section, reader->rules, reader->ids + PARAM2_OFFSET);
    return true;
}

/* Books and other nodes have texts too, which are not for everyone. */
static bool is_on_a_sign(const struct block_reader *reader, const struct sign *sign)
{
    size_t node = ((size_t)sign->y * SECTION_SIDE + sign->height) * SECTION_SIDE + sign->x;
    unsigned index = reader->index_of[u16_at(reader->ids + 2 * node)] ^ NAMELESS;
    if (index >= reader->section->types.count)
        return false;
    const struct block_state *state = &reader->section->types.items[index].state;
    return memmem(state->name, state->length, "sign", strlen("sign"));
}

void block_list_signs(struct block_reader *reader, sign_list *signs)
{
    size_t kept = signs->count;
    if (reader->ids)
        signs_find(reader->metadata, signs);
    for (size_t i = kept; i < signs->count; i++)
        if (is_on_a_sign(reader, &signs->items[i]))
            signs->items[kept++] = signs->items[i];
    signs->count = kept;
}

void block_read_signs(struct block_reader *reader, const void *data, size_t size, sign_list *signs)
{
    struct fault ignored;
    reader->names.types.count = 0;
    if (open_block(reader, data, size, &reader->names, &ignored))
        block_list_signs(reader, signs);
}
