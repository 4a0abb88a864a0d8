#include "core/source/bedrock/saved_chunk.h"

#include "core/geo/geo.h"

#include <isa-l/crc.h>
#include <xxhash.h>

enum {
    SHORTEST_KEY = 9,
    FINISHED = 2
};

bool chunk_coordinate_is_valid(int32_t coordinate)
{
    return coordinate >= -CHUNK_LIMIT && coordinate < CHUNK_LIMIT;
}

static bool is_needed(enum record_type type)
{
    return (type >= RECORD_BIOME_LAYERS && type <= RECORD_FLAT_BIOMES) ||
           (type >= RECORD_SECTION && type <= RECORD_BLOCK_ENTITIES) || type == RECORD_GENERATION ||
           type == RECORD_OLD_VERSION;
}

/* Keys of text have these lengths too, but no text is a coordinate within the limits. */
bool record_key_parse(struct slice key, struct record_key *parsed)
{
    struct input in = input_of(key);
    struct chunk_place *place = &parsed->place;
    place->x = (int32_t)input_number(&in, 4);
    place->z = (int32_t)input_number(&in, 4);
    place->dimension = key.size >= SHORTEST_KEY + 4 ? (int32_t)input_number(&in, 4) : 0;
    parsed->type = input_number(&in, 1);
    parsed->y = parsed->type == RECORD_SECTION ? (int)(input_number(&in, 1) ^ 0x80) - 0x80 : 0;
    return !in.is_broken && in.at == in.end && is_needed(parsed->type) &&
           chunk_coordinate_is_valid(place->x) && chunk_coordinate_is_valid(place->z);
}

bool record_has_blocks(const struct record_key *key)
{
    return key->type == RECORD_SECTION || key->type == RECORD_ANCIENT_CHUNK;
}

const struct entry *cursor_seek_row(struct cursor *cursor, int32_t x, int row)
{
    unsigned char key[LINE_KEY_BYTES + 1] = {[LINE_KEY_BYTES] = row};
    memcpy(key, &x, LINE_KEY_BYTES);
    return cursor_seek(cursor, (struct slice){key, sizeof key});
}

bool entry_is_before_row(const struct entry *entry, int32_t x, int end)
{
    return entry && entry->key.size > LINE_KEY_BYTES &&
           memcmp(entry->key.start, &x, LINE_KEY_BYTES) == 0 &&
           entry->key.start[LINE_KEY_BYTES] < end;
}

void saved_chunk_begin(struct saved_chunk *chunk, struct chunk_place place)
{
    chunk->place = place;
    chunk->bytes.size = chunk->records.count = chunk->hash = 0;
    chunk->has_blocks = chunk->is_unfinished = false;
}

/* Converters and old versions leave out the record of a chunk's generation. */
void saved_chunk_add(struct saved_chunk *chunk, const struct record_key *key, struct slice value)
{
    if (!value.size)
        return;
    chunk->has_blocks |= record_has_blocks(key);
    chunk->is_unfinished |= key->type == RECORD_GENERATION && value.start[0] < FINISHED;
    uint64_t facts[] = {chunk->hash, key->type, key->y, value.size,
                        crc32_iscsi((unsigned char *)value.start, (int)value.size, 0)};
    chunk->hash = XXH3_64bits(facts, sizeof facts);
    *list_add(&chunk->records) =
        (struct saved_record){key->type, key->y, chunk->bytes.size, value.size};
    buffer_append(&chunk->bytes, value.start, value.size);
}

void saved_chunk_clear(struct saved_chunk *chunk)
{
    buffer_clear(&chunk->bytes);
    free(chunk->records.items);
}

struct slice saved_chunk_find(const struct saved_chunk *chunk, enum record_type type, int y)
{
    list_each (record, &chunk->records)
        if (record->type == type && record->y == y)
            return (struct slice){chunk->bytes.bytes + record->offset, record->size};
    return (struct slice){0};
}
