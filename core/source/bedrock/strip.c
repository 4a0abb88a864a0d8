#include "core/source/bedrock/strip.h"

#include <sys/param.h>

void strip_begin(struct strip *strip, int32_t x)
{
    for (size_t i = 0; i < strip->used; i++)
        stack_clear(&strip->chunks.items[i]->blocks.stack);
    strip->x = x;
    strip->used = 0;
    memset(strip->rows, 0, sizeof strip->rows);
}

static void scan_from(const struct strip *strip, struct strip_chunk *chunk,
                      const struct saved_chunk *saved)
{
    bool ok =
        bedrock_stack_open(&chunk->blocks, saved, strip->rules, &chunk->fault) &&
        bedrock_stack_scan(&chunk->blocks, strip->x >> BAND_SHIFT == strip->band, &chunk->fault);
    chunk->state = ok ? CHUNK_SCANNED : CHUNK_DAMAGED;
}

void strip_scan(const struct strip *strip, struct strip_chunk *chunk)
{
    if (chunk->state == CHUNK_SAVED)
        scan_from(strip, chunk, &chunk->saved);
}

static void keep_if_drawn(struct strip *strip, const struct saved_chunk *saved)
{
    if (!saved || !saved->has_blocks || (saved->is_unfinished && !strip->shows_unfinished))
        return;
    if (!strip->rows[row_of(saved->place.z)].count++)
        strip->rows[row_of(saved->place.z)].first = strip->used;
    struct strip_chunk *chunk = strip->chunks.items[strip->used++];
    if (!strip->scans_at_once)
        return;
    scan_from(strip, chunk, saved);
    saved_chunk_begin(&chunk->saved, saved->place);
    saved_chunk_add(&chunk->saved, &(struct record_key){.type = RECORD_BLOCK_ENTITIES},
                    saved_chunk_find(saved, RECORD_BLOCK_ENTITIES, 0));
    chunk->saved.hash = saved->hash;
}

static struct saved_chunk *begin_chunk(struct strip *strip, struct chunk_place place)
{
    if (strip->used == strip->chunks.count)
        *list_add(&strip->chunks) = NEW(struct strip_chunk);
    struct strip_chunk *chunk = strip->chunks.items[strip->used];
    struct saved_chunk *saved = strip->scans_at_once ? &strip->passing : &chunk->saved;
    chunk->state = CHUNK_SAVED;
    saved_chunk_begin(saved, place);
    return saved;
}

static void note_dimension(struct strip *strip, const struct record_key *key)
{
    if ((uint32_t)key->place.dimension >= DIMENSION_COUNT)
        strip->has_added_dimension = true;
    else if (record_has_blocks(key))
        strip->dimensions |= 1U << key->place.dimension;
}

static struct rows load_rows(struct strip *strip, struct rows rows)
{
    struct saved_chunk *chunk = NULL;
    struct rows empty = {rows.first, LINE_ROWS};
    const struct entry *entry = cursor_seek_row(strip->cursor, strip->x, rows.first);
    for (; entry_is_before_row(entry, strip->x, rows.end); entry = cursor_next(strip->cursor)) {
        struct record_key key;
        empty.first = entry->key.start[LINE_KEY_BYTES] + 1;
        if (!record_key_parse(entry->key, &key))
            continue;
        note_dimension(strip, &key);
        if (key.place.dimension != (int32_t)strip->dimension)
            continue;
        if (!chunk || chunk->place.z != key.place.z) {
            keep_if_drawn(strip, chunk);
            chunk = begin_chunk(strip, key.place);
        }
        saved_chunk_add(chunk, &key, entry->value);
    }
    keep_if_drawn(strip, chunk);
    if (entry_is_before_row(entry, strip->x, LINE_ROWS))
        empty.end = entry->key.start[LINE_KEY_BYTES];
    return empty;
}

void strip_skip(struct strip *strip, struct rows rows)
{
    for (int row = rows.first; row < rows.end; row++) {
        strip->rows[row_of(row)].is_loaded = true;
        strip->rows[row_of(row)].count = 0;
    }
}

struct rows strip_load(struct strip *strip, struct rows rows)
{
    size_t used = strip->used;
    struct rows empty = {0};
    do {
        strip->used = used;
        strip_skip(strip, rows);
        if (rows.end > 0)
            empty = load_rows(strip, (struct rows){MAX(rows.first, 0), rows.end});
        if (rows.first < 0)
            load_rows(strip, (struct rows){LINE_ROWS + rows.first, LINE_ROWS + MIN(rows.end, 0)});
    } while (cursor_starts_over(strip->cursor));
    return empty;
}

struct strip_chunk *strip_find(struct strip *strip, int32_t z)
{
    int row = row_of(z);
    if (!strip->rows[row].is_loaded)
        strip_load(strip, (struct rows){row, row + 1});
    for (size_t i = 0; i < strip->rows[row].count; i++) {
        struct strip_chunk *chunk = strip->chunks.items[strip->rows[row].first + i];
        if (chunk->saved.place.z == z)
            return chunk;
    }
    return NULL;
}

void strip_clear(struct strip *strip)
{
    strip_begin(strip, 0);
    list_each (chunk, &strip->chunks) {
        saved_chunk_clear(&(*chunk)->saved);
        free(*chunk);
    }
    free(strip->chunks.items);
    saved_chunk_clear(&strip->passing);
}
