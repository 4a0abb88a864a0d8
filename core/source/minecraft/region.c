#include "core/source/minecraft/region.h"

#include "core/source/minecraft/shading.h"
#include "core/source/minecraft/signs.h"

#include <xxhash.h>

enum {
    REGION_PIXEL_SHIFT = ANVIL_SHIFT + CHUNK_SHIFT
};

/* A slot's chunk is unpacked only when it or its southern neighbour has to be drawn. */
struct slot {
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
    struct surface surface;
    struct fault fault;
};

struct reader {
    const struct part *part;
    const struct dimension *dimension;
    struct sink *sink;
    struct region_id id;
    struct anvil *own, *north;
    struct scanner *scanner;
    struct sections sections;
    struct slot slots[2];
    struct patch patch;
    size_t finished, unfinished;
    /* Each slot's fingerprint is a hash of all that its picture was made from, or 0. */
    uint32_t drawn[ANVIL_SLOTS];
};

struct area region_area(struct region_id id)
{
    return area_of_cell(id.x, -id.z - 1, REGION_PIXEL_SHIFT);
}

static void load(struct slot *slot, struct anvil *anvil, int x, int z)
{
    slot->anvil = anvil;
    slot->hash = 0;
    slot->state = SLOT_EMPTY;
    if (anvil && !anvil_read(anvil, x, z, &slot->packed, &slot->fault))
        slot->state = SLOT_DAMAGED;
    else if (anvil && slot->packed.bytes) {
        slot->state = SLOT_PACKED;
        slot->hash = XXH3_64bits(slot->packed.bytes, slot->packed.size);
    }
}

static void scan(struct reader *reader, struct slot *slot, bool is_drawn)
{
    if (slot->state != SLOT_PACKED)
        return;
    struct sections *sections = &reader->sections;
    const struct buffer *nbt = anvil_unpack(slot->anvil, &slot->packed, &slot->fault);
    slot->state = SLOT_DAMAGED;
    if (!nbt || !sections_find(sections, nbt->bytes, nbt->size, &slot->fault))
        return;
    if (!sections->is_finished && !reader->dimension->shows_unfinished)
        slot->state = sections_have_blocks(sections) ? SLOT_UNFINISHED : SLOT_EMPTY;
    else if (sections->is_unvisited && reader->dimension->hides_unvisited)
        slot->state = SLOT_EMPTY;
    else if (surface_scan(&slot->surface, reader->scanner, sections, &reader->dimension->rules,
                          is_drawn, &slot->fault))
        slot->state = SLOT_SCANNED;
}

static void draw(struct reader *reader, struct slot *slot, struct slot *north, int x, int z)
{
    uint64_t inputs[] = {slot->hash, slot->hash ? north->hash : 0};
    uint32_t fingerprint = (uint32_t)stamp_mix(reader->dimension->stamp, inputs, sizeof inputs);
    uint32_t *drawn = &reader->drawn[z * ANVIL_SIDE + x];
    if (*drawn == fingerprint && slot->state != SLOT_DAMAGED)
        return;
    int32_t game_x = reader->id.x * ANVIL_SIDE + x, game_z = reader->id.z * ANVIL_SIDE + z;
    scan(reader, slot, true);
    *drawn = slot->state == SLOT_DAMAGED ? 0 : fingerprint;
    if (slot->state == SLOT_DAMAGED) {
        sink_warn(reader->sink, "%s: chunk %d,%d is skipped: %s", reader->part->path, game_x,
                  game_z, slot->fault.message);
        return;
    }
    struct chunk *chunk = patch_add(&reader->patch, game_x, -game_z - 1);
    reader->finished += slot->state == SLOT_SCANNED;
    reader->unfinished += slot->state == SLOT_UNFINISHED;
    if (slot->state != SLOT_SCANNED) {
        memset(chunk->pixels, 0, sizeof chunk->pixels);
        return;
    }
    /* A region's markers are replaced as a whole, so a chunk that has any is never skipped. */
    if (signs_add(&reader->dimension->marking, reader->sections.block_entities, reader->part,
                  reader->sink))
        *drawn = 0;
    scan(reader, north, false);
    surface_paint(&slot->surface, north->state == SLOT_SCANNED ? &north->surface : NULL,
                  reader->dimension->is_flat, chunk);
}

/* Chunks are drawn from north to south, since each one's first row is shaded by the one before. */
static void draw_column(struct reader *reader, int x, int first_z, int end_z)
{
    load(&reader->slots[~first_z & 1], first_z ? reader->own : reader->north, x,
         (first_z + ANVIL_SIDE - 1) % ANVIL_SIDE);
    for (int z = first_z; z < end_z; z++) {
        load(&reader->slots[z & 1], reader->own, x, z);
        draw(reader, &reader->slots[z & 1], &reader->slots[~z & 1], x, z);
    }
}

/* A northern region that cannot be read only costs a row its shading, until it changes again. */
static struct anvil *open_northern(const struct part *part, struct region_id id)
{
    struct fault ignored;
    char *folder = path_parent(part->path),
         *path = text_format("%s/r.%d.%d.mca", folder, id.x, id.z - 1);
    struct anvil *anvil = anvil_open(path, (struct region_id){id.x, id.z - 1}, &ignored);
    free(path);
    free(folder);
    return anvil;
}

static bool draw_region(struct reader *reader, struct fault *err)
{
    struct sink *sink = reader->sink;
    if (sink->old_fingerprints.size == sizeof reader->drawn)
        memcpy(reader->drawn, sink->old_fingerprints.bytes, sizeof reader->drawn);
    struct area all = area_cells(reader->part->area, CHUNK_SHIFT);
    struct area wanted = area_intersect(all, area_cells(sink->area, CHUNK_SHIFT));
    for (int32_t x = wanted.west; x < wanted.east; x++)
        draw_column(reader, x - all.west, all.north - wanted.north, all.north - wanted.south);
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
    /* The game never empties a file, but a copy that is under way does. */
    if (!own || anvil_is_blank(own)) {
        bool is_readable = own;
        ((struct dimension *)part->shared)->regions_drawn += is_readable;
        anvil_close(own);
        return is_readable;
    }
    struct reader *reader = NEW(struct reader);
    reader->part = part;
    reader->dimension = part->shared;
    reader->sink = sink;
    reader->id = id;
    reader->own = own;
    reader->north = open_northern(part, id);
    reader->scanner = scanner_new();
    reader->patch.layer = part->layer;
    bool ok = draw_region(reader, err);
    for (size_t i = 0; i < COUNT(reader->slots); i++)
        buffer_clear(&reader->slots[i].packed.file_bytes);
    free(reader->scanner);
    anvil_close(reader->north);
    anvil_close(own);
    free(reader);
    return ok;
}
