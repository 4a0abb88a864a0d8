#include "core/source/minecraft/region.h"

#include "core/source/minecraft/chunk_stack.h"
#include "core/source/minecraft/markers/signs.h"

#include <xxhash.h>

enum {
    REGION_PIXEL_SHIFT = ANVIL_SHIFT + CHUNK_SHIFT,
    COLUMN_SLOTS = ANVIL_SIDE + 2
};

struct unpacked_chunk {
    struct buffer nbt;
    struct sections sections;
};

/* A slot's chunk is unpacked only when it or a neighbour has to be drawn. */
struct slot {
    bool is_loaded, has_markers;
    int x, z; /* They count from the corner of the reader's region, and may lie just outside. */
    struct anvil *anvil; /* NULL beyond the world's edge */
    struct packed_chunk packed;
    uint64_t hash;
    enum {
        SLOT_EMPTY,
        SLOT_UNFINISHED, /* it has blocks, and is left out */
        SLOT_PACKED,
        SLOT_SCANNED,
        SLOT_DAMAGED
    } state;
    struct chunk_stack chunk;
    struct unpacked_chunk *unpacked;
    struct fault fault;
};

struct reader {
    const struct part *part;
    const struct dimension *dimension;
    struct sink *sink;
    struct region_id id;
    struct anvil *anvils[3][3]; /* The region is in the middle of these. */
    struct slot slots[3 * COLUMN_SLOTS];
    struct patch patch;
    size_t finished, unfinished;
    /* Each slot's fingerprint is a hash of all that its picture was made from, or 0. */
    uint32_t drawn[ANVIL_SLOTS];
};

struct area region_area(struct region_id id)
{
    return area_of_cell(id.x, -id.z - 1, REGION_PIXEL_SHIFT);
}

/* Chunks are drawn in columns, of which three are kept. */
static struct slot *slot_at(struct reader *reader, int x, int z)
{
    struct slot *slot = &reader->slots[(x + 3) % 3 * COLUMN_SLOTS + z + 1];
    if (slot->is_loaded && slot->x == x && slot->z == z)
        return slot;
    struct anvil *anvil = slot->anvil =
        reader->anvils[(z >> ANVIL_SHIFT) + 1][(x >> ANVIL_SHIFT) + 1];
    stack_reset(&slot->chunk.stack);
    slot->is_loaded = true;
    slot->x = x;
    slot->z = z;
    slot->hash = 0;
    slot->state = SLOT_EMPTY;
    if (anvil &&
        !anvil_read(anvil, x & (ANVIL_SIDE - 1), z & (ANVIL_SIDE - 1), &slot->packed, &slot->fault))
        slot->state = SLOT_DAMAGED;
    else if (anvil && slot->packed.bytes) {
        slot->state = SLOT_PACKED;
        slot->hash = XXH3_64bits(slot->packed.bytes, slot->packed.size);
    }
    return slot;
}

static bool is_own(const struct reader *reader, const struct slot *slot)
{
    return slot->anvil == reader->anvils[1][1];
}

/* Only the shell goes back to a chunk's sections. Without it, all slots share one buffer, which
 * stays in the cache. */
static struct unpacked_chunk *unpack(struct reader *reader, struct slot *slot)
{
    struct slot *owner = reader->dimension->rules.has_geometry ? slot : reader->slots;
    if (!owner->unpacked) {
        owner->unpacked = allocate(sizeof *owner->unpacked);
        owner->unpacked->nbt = (struct buffer){0};
    }
    struct buffer *nbt = &owner->unpacked->nbt;
    bool ok = anvil_unpack(reader->anvils[1][1], &slot->packed, nbt, &slot->fault) &&
              sections_find(&owner->unpacked->sections, nbt->bytes, nbt->size, &slot->fault);
    buffer_clear(&slot->packed.file_bytes); /* The next chunk is then read into cached memory. */
    return ok ? owner->unpacked : NULL;
}

/* A slot is scanned once, perhaps long before it is drawn. */
static void scan(struct reader *reader, struct slot *slot)
{
    if (slot->state != SLOT_PACKED)
        return;
    slot->state = SLOT_DAMAGED;
    const struct unpacked_chunk *unpacked = unpack(reader, slot);
    if (!unpacked)
        return;
    const struct sections *sections = &unpacked->sections;
    chunk_stack_open(&slot->chunk, sections, &reader->dimension->rules);
    if (!sections->is_finished && !reader->dimension->shows_unfinished)
        slot->state = sections_have_blocks(sections) ? SLOT_UNFINISHED : SLOT_EMPTY;
    else if (sections->is_unvisited && reader->dimension->hides_unvisited)
        slot->state = SLOT_EMPTY;
    else if (chunk_stack_scan(&slot->chunk, is_own(reader, slot), &slot->fault))
        slot->state = SLOT_SCANNED;
    slot->has_markers = slot->state == SLOT_SCANNED && is_own(reader, slot) &&
                        signs_add(&reader->dimension->marking, sections->block_entities,
                                  reader->part, reader->sink);
}

static uint32_t fingerprint_of(struct reader *reader, const struct slot *slot)
{
    uint64_t hashes[3][3] = {0};
    for (int z = -1; z <= 1 && slot->hash; z++)
        for (int x = -1; x <= 1; x++)
            if (rules_look_at(&reader->dimension->rules, x, z))
                hashes[z + 1][x + 1] = slot_at(reader, slot->x + x, slot->z + z)->hash;
    return (uint32_t)stamp_mix(reader->dimension->stamp, hashes, sizeof hashes);
}

/* A neighbour that is not drawn itself counts as missing. */
static void paint(struct reader *reader, const struct slot *slot, int32_t chunk_x, int32_t chunk_y)
{
    struct stack_window window = {0};
    for (int z = -1; z <= 1; z++)
        for (int x = -1; x <= 1; x++) {
            if (!rules_look_at(&reader->dimension->rules, x, z))
                continue;
            struct slot *other = slot_at(reader, slot->x + x, slot->z + z);
            scan(reader, other);
            window.at[z + 1][x + 1] = other->state == SLOT_SCANNED ? &other->chunk.stack : NULL;
        }
    window_draw(&window, &reader->patch, chunk_x, chunk_y);
}

static void draw(struct reader *reader, int x, int z)
{
    struct slot *slot = slot_at(reader, x, z);
    uint32_t fingerprint = fingerprint_of(reader, slot);
    uint32_t *drawn = &reader->drawn[z * ANVIL_SIDE + x];
    if (*drawn == fingerprint && slot->state != SLOT_DAMAGED)
        return;
    int32_t game_x = reader->id.x * ANVIL_SIDE + x, game_z = reader->id.z * ANVIL_SIDE + z;
    scan(reader, slot);
    *drawn = slot->state == SLOT_DAMAGED ? 0 : fingerprint;
    if (slot->state == SLOT_DAMAGED) {
        sink_warn(reader->sink, "%s: chunk %d,%d is skipped: %s", reader->part->path, game_x,
                  game_z, slot->fault.message);
        return;
    }
    reader->finished += slot->state == SLOT_SCANNED;
    reader->unfinished += slot->state == SLOT_UNFINISHED;
    if (slot->state != SLOT_SCANNED) {
        struct chunk *chunk = patch_add(&reader->patch, game_x, -game_z - 1);
        memset(chunk->pixels, 0, sizeof chunk->pixels);
        return;
    }
    /* A region's markers are replaced as a whole, so a chunk that has any is never skipped. */
    if (slot->has_markers)
        *drawn = 0;
    paint(reader, slot, game_x, -game_z - 1);
}

/* A neighbour that cannot be read only costs an edge its shading, until it changes again. */
static struct anvil *open_neighbour(const struct part *part, struct region_id id)
{
    struct fault ignored;
    char *folder = path_parent(part->path),
         *path = text_format("%s/r.%d.%d.mca", folder, id.x, id.z);
    struct anvil *anvil = anvil_open(path, id, &ignored);
    free(path);
    free(folder);
    return anvil;
}

static struct reader *reader_new(const struct part *part, struct sink *sink, struct region_id id,
                                 struct anvil *own)
{
    struct reader *reader = NEW(struct reader);
    const struct dimension *dimension = reader->dimension = part->shared;
    reader->part = part;
    reader->sink = sink;
    reader->id = id;
    reader->patch.layer = part->layer;
    for (int z = -1; z <= 1; z++)
        for (int x = -1; x <= 1; x++)
            if (rules_look_at(&dimension->rules, x, z))
                reader->anvils[z + 1][x + 1] =
                    x || z ? open_neighbour(part, (struct region_id){id.x + x, id.z + z}) : own;
    return reader;
}

static void reader_free(struct reader *reader)
{
    for (struct slot *slot = reader->slots; slot < reader->slots + COUNT(reader->slots); slot++) {
        stack_clear(&slot->chunk.stack);
        buffer_clear(&slot->packed.file_bytes);
        if (slot->unpacked)
            buffer_clear(&slot->unpacked->nbt);
        free(slot->unpacked);
    }
    for (int z = 0; z < 3; z++)
        for (int x = 0; x < 3; x++)
            anvil_close(reader->anvils[z][x]);
    free(reader);
}

static bool draw_region(struct reader *reader, struct fault *err)
{
    struct sink *sink = reader->sink;
    if (sink->old_fingerprints.size == sizeof reader->drawn)
        memcpy(reader->drawn, sink->old_fingerprints.bytes, sizeof reader->drawn);
    struct area all = area_cells(reader->part->area, CHUNK_SHIFT);
    struct area wanted = area_intersect(all, area_cells(sink->area, CHUNK_SHIFT));
    for (int32_t x = wanted.west; x < wanted.east; x++)
        for (int32_t y = wanted.north; y > wanted.south; y--)
            draw(reader, x - all.west, all.north - y);
    if (!sink->old_fingerprints.size && area_contains(wanted, all)) {
        struct dimension *dimension = reader->part->shared;
        dimension->regions_drawn++;
        dimension->finished += reader->finished;
        dimension->unfinished += reader->unfinished;
    }
    buffer_append(&sink->fingerprints, reader->drawn, sizeof reader->drawn);
    return sink->take(sink, &reader->patch, err);
}

bool region_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err)
{
    (void)source;
    struct area cell = area_cells(part->area, REGION_PIXEL_SHIFT);
    struct region_id id = {cell.west, -cell.north};
    struct anvil *own = anvil_open(part->path, id, err);
    if (!own)
        return false;
    if (anvil_is_blank(own) && !part->is_blank) {
        anvil_close(own);
        return fail(err, FAULT_BUSY, "%s is being written", part->path);
    }
    if (anvil_is_blank(own)) {
        struct patch patch = {.layer = part->layer};
        *list_add(&patch.replaced) = part->area;
        ((struct dimension *)part->shared)->regions_drawn++;
        anvil_close(own);
        return sink->take(sink, &patch, err);
    }
    struct reader *reader = reader_new(part, sink, id, own);
    bool ok = draw_region(reader, err);
    reader_free(reader);
    return ok;
}
