#include "core/source/luanti/block.h"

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
    WIDTHS = 0x0202,        /* of an id and of its parameters */
    FLAGS_BYTES = 1,
    LIGHTING_BYTES = 2,
    TIMESTAMP_BYTES = 4,
    OBJECT_HEAD_BYTES = 13,
};

struct node_type {
    unsigned id, length;
    const char *name;
    struct material
        material;  /* The classic style has only its colour, and whether it is unknown. */
    unsigned ends; /* It has a bit for each stage that the node ends. */
    int met;
};

struct block_reader {
    struct colors *colors;
    struct material_cache *materials; /* It is NULL in the classic style. */
    int lowest, highest;
    ZSTD_DCtx *zstd;
    struct libdeflate_decompressor *zlib;
    struct buffer unpacked;
    struct buffer last_empty; /* untouched sky is the same bytes again and again */

    /* The fields below describe the block that is being read. */
    const uint8_t *ids;
    uint8_t inflated_nodes[NODE_BYTES];
    LIST(struct node_type) types;
    uint16_t type_of[UINT16_MAX + 1]; /* never cleared, so an entry counts only if the id agrees */
};

/* Reading past the end gives zeros and sets `is_short`. */
struct cursor {
    const uint8_t *at;
    size_t left;
    bool is_short;
};

struct block_reader *block_reader_new(struct colors *colors, bool is_natural, int lowest,
                                      int highest)
{
    struct block_reader *reader = NEW(struct block_reader);
    reader->colors = colors;
    reader->materials = is_natural ? material_cache_new(colors, 0) : NULL;
    reader->lowest = lowest;
    reader->highest = highest;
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
    buffer_clear(&reader->last_empty);
    free(reader->types.items);
    free(reader->materials);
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

static bool is_named(const struct node_type *type, const char *name)
{
    return type->length == strlen(name) && memcmp(type->name, name, type->length) == 0;
}

static void find_material(const struct block_reader *reader, struct node_type *type)
{
    if (is_named(type, "air") || is_named(type, "ignore"))
        return;
    if (reader->materials)
        type->material = material_find(reader->materials, type->name, type->length);
    else
        type->material.is_unknown =
            !colors_find(reader->colors, type->name, type->length, &type->material.color);
    type->ends = stages_ended_by(type->material.kind);
}

static void take_names(struct block_reader *reader, struct cursor *in)
{
    take(in, 1);
    reader->types.count = 0;
    for (unsigned count = take_u16(in); count > 0; count--) {
        struct node_type type = {.id = take_u16(in)};
        type.length = take_u16(in);
        type.name = (const char *)take(in, type.length);
        if (in->is_short)
            return;
        find_material(reader, &type);
        reader->type_of[type.id] = (uint16_t)reader->types.count;
        *list_add(&reader->types) = type;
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
    size_t size;
    do
        result = take_stream(reader, &in, metadata->bytes, metadata->capacity, &size);
    while (result == LIBDEFLATE_INSUFFICIENT_SPACE && make_room(metadata));
    take(&in, 1);
    for (unsigned objects = take_u16(&in); objects > 0 && !in.is_short; objects--) {
        take(&in, OBJECT_HEAD_BYTES);
        take(&in, take_u16(&in));
    }
    take(&in, TIMESTAMP_BYTES);
    take_names(reader, &in);
    return result == LIBDEFLATE_SUCCESS && !in.is_short;
}

static bool is_empty(const struct block_reader *reader)
{
    list_each (type, &reader->types)
        if (type->material.color || type->material.is_unknown)
            return false;
    return true;
}

/* The place counts from the south-west. Returns NULL for a node that the block does not name. */
static struct node_type *type_at(struct block_reader *reader, int place, int y)
{
    size_t node =
        (size_t)place / CHUNK_SIDE * CHUNK_PIXELS + (size_t)y * CHUNK_SIDE + place % CHUNK_SIDE;
    unsigned id = u16_at(reader->ids + 2 * node), index = reader->type_of[id];
    return index < reader->types.count && reader->types.items[index].id == id
               ? &reader->types.items[index]
               : NULL;
}

static bool find_pixel(struct block_reader *reader, int base, int place, struct top_view *view)
{
    int bottom = MAX(reader->lowest - base, 0);
    for (int y = MIN(reader->highest - base, CHUNK_SIDE - 1); y >= bottom && !view->pixels[place];
         y--) {
        struct node_type *type = type_at(reader, place, y);
        if (!type)
            return false;
        type->met += type->material.is_unknown;
        if (type->material.color) {
            view->pixels[place] = pixel_with_alpha(type->material.color, 255);
            view->heights[place] = (int16_t)(base + y);
            view->found++;
            view->has_land = true;
        }
    }
    return true;
}

static bool find_terrain(struct block_reader *reader, int base, int place, struct top_view *view)
{
    unsigned column = place ^ (CHUNK_PIXELS - CHUNK_SIDE); /* A terrain starts in the north. */
    enum column_stage stage = view->stages[column];
    int bottom = MAX(reader->lowest - base, 0);
    for (int y = MIN(reader->highest - base, CHUNK_SIDE - 1); y >= bottom && stage != STAGE_DONE;
         y--) {
        struct node_type *type = type_at(reader, place, y);
        if (!type)
            return false;
        type->met += type->material.is_unknown && stage == STAGE_IN_SKY;
        if (base + y < terrain_floor(&view->terrain, column, stage))
            stage = STAGE_DONE;
        else if (type->ends >> stage & 1) {
            if (!view->has_land)
                terrain_begin(&view->terrain);
            view->has_land = true;
            stage = terrain_meet(&view->terrain, column, stage, type->material, base + y);
        }
        view->found += stage == STAGE_DONE;
    }
    view->stages[column] = stage;
    return true;
}

bool block_draw(struct block_reader *reader, const void *data, size_t size, int y,
                struct top_view *view, struct fault *err)
{
    if (!size)
        return fail(err, FAULT_DAMAGED, "it is empty");
    if (size == reader->last_empty.size && memcmp(data, reader->last_empty.bytes, size) == 0)
        return true;
    struct cursor in = {.at = data, .left = size};
    int version = *take(&in, 1);
    if (version < VERSION_OLDEST || version > VERSION_ZSTD)
        return fail(err, FAULT_DAMAGED, "its version is %d, and chunkmap reads %d to %d", version,
                    VERSION_OLDEST, VERSION_ZSTD);
    if (!(version == VERSION_ZSTD ? open_zstd(reader, in) : open_zlib(reader, in, version)))
        return fail(err, FAULT_DAMAGED, "it is damaged");
    if (reader->types.count && is_empty(reader)) {
        reader->last_empty.size = 0;
        buffer_append(&reader->last_empty, data, size);
        return true;
    }
    for (int place = 0; place < CHUNK_PIXELS; place++)
        if (!(reader->materials ? find_terrain : find_pixel)(reader, y * CHUNK_SIDE, place, view))
            return fail(err, FAULT_DAMAGED, "it has a node without a name");
    list_each (type, &reader->types)
        if (type->met)
            colors_note_unknown(reader->colors, type->name, type->length, type->met);
    return true;
}
