#include "core/store/pages/pyramid.h"

#include "core/base/parallel.h"
#include "core/store/geometry/reading.h"
#include "core/store/layers.h"
#include "core/store/pages/edits.h"
#include "core/store/pages/twins.h"
#include "core/store/pages/versions.h"

enum {
    OPEN_PAGES_MAX = 1024,     /* 16 MiB of pixels; a larger write flushes as it goes */
    OPEN_BLOCKS_MAX = 1 << 20, /* 8 MiB */
    PAGES_PER_THREAD = 8,
};

/* Without the padding. */
#define LAYER_KEY_BYTES (offsetof(struct layer_key, name) + sizeof(struct name))

struct pyramid {
    struct open_layer *layers;
    struct open_page *pages;
    page_list level;  /* the edited pages of the level being flushed */
    page_list places; /* the first of the twins at each place of that level */
    size_t stored;    /* how many of the places have been stored */
    size_t blocks;    /* about how many the open pages hold */
    struct page_codec *codecs[PARALLEL_MAX];
};

struct pyramid *pyramid_new(void)
{
    return NEW(struct pyramid);
}

static struct page_codec *codec_of(struct pyramid *pyramid, int lane)
{
    if (!pyramid->codecs[lane])
        pyramid->codecs[lane] = page_codec_new();
    return pyramid->codecs[lane];
}

static void page_free(struct open_page *page)
{
    content_clear(&page->encoded);
    page_geometry_clear(&page->geometry);
    free(page);
}

static void close_pages(struct pyramid *pyramid)
{
    struct open_page *page = pyramid->pages, *next;
    HASH_CLEAR(hh, pyramid->pages);
    for (; page; page = next) {
        next = page->hh.next;
        page_free(page);
    }
    pyramid->level.count = pyramid->blocks = 0;
}

void pyramid_reset(struct pyramid *pyramid)
{
    close_pages(pyramid);
    struct open_layer *layer = pyramid->layers, *next;
    HASH_CLEAR(hh, pyramid->layers);
    for (; layer; layer = next) {
        next = layer->hh.next;
        free(layer);
    }
}

void pyramid_free(struct pyramid *pyramid)
{
    pyramid_reset(pyramid);
    for (int lane = 0; lane < PARALLEL_MAX; lane++)
        page_codec_free(pyramid->codecs[lane]);
    free(pyramid->level.items);
    free(pyramid->places.items);
    free(pyramid);
}

struct open_layer *layer_open(struct txn *txn, const struct season *season, const char *name)
{
    struct open_layer *layer;
    struct layer_key key = {season->id, season->moment, name_of(name)};
    HASH_FIND(hh, txn->pyramid->layers, &key, LAYER_KEY_BYTES, layer);
    if (!layer) {
        layer = NEW(struct open_layer);
        layer->row = layer_find(txn->db, season, name);
        layer->key = key;
        HASH_ADD(hh, txn->pyramid->layers, key, LAYER_KEY_BYTES, layer);
    }
    layer->season = *season;
    return layer;
}

bool layer_create(struct txn *txn, struct open_layer *layer)
{
    if (!layer->row.id)
        layer->row.id = layer_insert(txn->db, &layer->season, layer->row.name.text);
    return db_ok(txn->db);
}

void layer_set_title(struct txn *txn, struct open_layer *layer, const char *title)
{
    if (layer_create(txn, layer))
        layer_save_source_title(txn->db, layer->row.id, title);
}

static struct open_page *open_page(struct txn *txn, struct open_layer *layer, page_key key)
{
    struct pyramid *pyramid = txn->pyramid;
    struct open_page *page;
    HASH_FIND(hh, pyramid->pages, &key, sizeof key, page);
    if (page)
        return page;
    /* Not calloc: fresh memory that is read before it is written faults twice, and slowly. */
    page = memset(allocate(sizeof *page), 0, sizeof *page);
    page->key = key;
    page->layer = layer;
    page->image = (struct image){page_key_window(key).area, page->pixels, PAGE_SIDE};
    struct page_name name =
        page_load(txn->db, codec_of(pyramid, 0), layer->row.moment, key, page->image);
    page->slot = name.slot;
    page->chunks = page->unread_geometry = name.chunks;
    HASH_ADD(hh, pyramid->pages, key, sizeof key, page);
    return page;
}

static struct page_geometry *geometry_of(struct txn *txn, struct open_page *page)
{
    if (!page->unread_geometry)
        return &page->geometry;
    geometry_read(txn->db, codec_of(txn->pyramid, 0), page->key,
                  (struct page_name){page->slot, page->unread_geometry}, HEIGHTS_AND_BLOCKS,
                  &page->geometry);
    page->unread_geometry = 0;
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        txn->pyramid->blocks += page->geometry.shells[bit] ? page->geometry.shells[bit]->count : 0;
    return &page->geometry;
}

static struct open_page *page_of_chunk(struct txn *txn, struct open_layer *layer, int32_t x,
                                       int32_t y)
{
    enum {
        SHIFT = PAGE_SHIFT - CHUNK_SHIFT
    };
    if (HASH_COUNT(txn->pyramid->pages) >= OPEN_PAGES_MAX ||
        txn->pyramid->blocks >= OPEN_BLOCKS_MAX)
        pyramid_flush(txn);
    return open_page(txn, layer, page_key_at(layer->row.id, 0, x >> SHIFT, y >> SHIFT));
}

static int index_of_chunk(int32_t x, int32_t y)
{
    return (y & 3) * 4 + (x & 3);
}

static chunk_mask bit_of_chunk(int32_t x, int32_t y)
{
    return 1 << index_of_chunk(x, y);
}

bool layer_holds(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y)
{
    return layer->row.id && page_of_chunk(txn, layer, x, y)->chunks & bit_of_chunk(x, y);
}

bool layer_read(struct txn *txn, struct open_layer *layer, struct chunk *chunk)
{
    if (!layer_holds(txn, layer, chunk->x, chunk->y))
        return false;
    image_copy(chunk_image(chunk), page_of_chunk(txn, layer, chunk->x, chunk->y)->image);
    return true;
}

bool layer_has_edits(struct txn *txn, const struct open_layer *layer, struct area area)
{
    for (const struct open_page *page = txn->pyramid->pages; page; page = page->hh.next)
        if (page->layer == layer && areas_overlap(page->image.area, area) &&
            page->edited_chunks & page_chunks_in(page->image.area, area))
            return true;
    return false;
}

page_key layer_next_page(struct txn *txn, const struct open_layer *layer, struct area area,
                         page_key after)
{
    return pages_next(txn->db, &layer->row, area, after);
}

static void count_chunk(struct open_layer *layer, struct area chunk, bool came)
{
    layer->is_recounted = true;
    layer->row.chunks += came ? 1 : -1;
    if (came)
        layer->row.bounds = area_unite(layer->row.bounds, chunk);
    else if (!area_contains(area_grow(layer->row.bounds, -CHUNK_SIDE), chunk))
        layer->shrank = true;
}

bool layer_write(struct txn *txn, struct open_layer *layer, const struct chunk *chunk)
{
    bool is_present = !chunk_is_absent(chunk);
    if ((!is_present && !layer->row.id) || !layer_create(txn, layer))
        return false;
    struct open_page *page = page_of_chunk(txn, layer, chunk->x, chunk->y);
    struct area area = area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT);
    chunk_mask bit = bit_of_chunk(chunk->x, chunk->y);
    bool was_present = page->chunks & bit;
    pixel *stored = image_at(page->image, area.west, area.south);
    size_t y = 0, row_bytes = CHUNK_SIDE * sizeof(pixel);
    while (is_present == was_present && y < CHUNK_SIDE &&
           !memcmp(&stored[y * PAGE_SIDE], &chunk->pixels[y * CHUNK_SIDE], row_bytes))
        y++;
    if (y == CHUNK_SIDE)
        return false;
    for (; y < CHUNK_SIDE; y++)
        memcpy(&stored[y * PAGE_SIDE], &chunk->pixels[y * CHUNK_SIDE], row_bytes);
    page->edited = layer->is_touched = true;
    page->edited_chunks |= bit;
    if (is_present != was_present) {
        page->chunks ^= bit;
        page->moves_fog = true;
        count_chunk(layer, area, is_present);
    }
    if (!is_present)
        page_geometry_set(geometry_of(txn, page), index_of_chunk(chunk->x, chunk->y), NULL);
    return true;
}

bool layer_write_geometry(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y,
                          const struct geometry *geometry)
{
    struct open_page *page = layer->row.id ? page_of_chunk(txn, layer, x, y) : NULL;
    if (!page || !(page->chunks & bit_of_chunk(x, y)) ||
        !page_geometry_set(geometry_of(txn, page), index_of_chunk(x, y), geometry))
        return false;
    txn->pyramid->blocks += geometry && geometry->shell ? geometry->shell->count : 0;
    page->edited = layer->is_touched = true;
    page->edited_chunks |= bit_of_chunk(x, y);
    return true;
}

void layer_drop_blocks(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y)
{
    if (!geometry_of(txn, page_of_chunk(txn, layer, x, y))->shells[index_of_chunk(x, y)])
        return;
    struct geometry geometry;
    layer_read_geometry(txn, layer, x, y, &geometry);
    geometry.shell = NULL;
    layer_write_geometry(txn, layer, x, y, &geometry);
}

void layer_read_geometry(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y,
                         struct geometry *geometry)
{
    static const struct page_geometry flat;
    page_geometry_get(layer->row.id ? geometry_of(txn, page_of_chunk(txn, layer, x, y)) : &flat,
                      index_of_chunk(x, y), geometry);
}

static int compare_keys(const void *a, const void *b)
{
    page_key first = (*(struct open_page *const *)a)->key;
    page_key second = (*(struct open_page *const *)b)->key;
    return (first > second) - (first < second);
}

static void record_changes(struct txn *txn, const page_list *pages)
{
    edit_list edits = {0};
    list_each (page, pages) {
        const struct open_layer *layer = (*page)->layer;
        *list_add(&edits) = (struct edit){
            (*page)->key, page_chunks_bounds((*page)->image.area, (*page)->edited_chunks),
            (*page)->moves_fog};
        if (page + 1 < pages->items + pages->count && page[1]->layer == layer)
            continue;
        edits_record(txn, &layer->season, &layer->row.name, &edits);
        edits.count = 0;
    }
    free(edits.items);
}

/* Returns whether that changes the target. */
static bool copy_if_different(struct image target, struct image source)
{
    struct area shared = area_intersect(target.area, source.area);
    for (int32_t y = shared.south; y < shared.north; y++)
        if (memcmp(image_at(target, shared.west, y), image_at(source, shared.west, y),
                   area_width(shared) * sizeof(pixel)) != 0) {
            image_copy(target, source);
            return true;
        }
    return false;
}

static struct image quarter_above(const struct open_page *page)
{
    return image_crop(page->parent->image, area_cells(page->image.area, 1));
}

/* Returns whether the parent changes. An equal twin that has been reduced spares the work. */
static bool reduce_colors(const struct open_page *page)
{
    const struct open_page *whole = page->whole;
    enum reduce_rule rule = page->layer->row.reduce;
    if (whole && whole->parent && whole->chunks == page->chunks && whole->layer->row.reduce == rule)
        return copy_if_different(quarter_above(page), quarter_above(whole));
    return image_reduce(rule, quarter_above(page), page->image);
}

/* Safe side by side: siblings write to different quarters of their parent. */
static void encode_and_reduce(struct page_codec *codec, struct open_page *first)
{
    for (struct open_page *page = first; page; page = page->twin) {
        if (!page->edited)
            continue;
        page->whole = twins_find_whole(first, page);
        if (!page->whole)
            content_encode(codec, page->key, page->pixels, &page->geometry, &page->encoded);
        if (!page->parent)
            continue;
        page->changes_parent = reduce_colors(page);
        page->changes_parent |=
            page_geometry_reduce(&page->parent->geometry, &page->geometry, page->key);
    }
}

static void store_twins(struct db *db, struct open_page *first)
{
    for (struct open_page *page = first; page; page = page->twin) {
        const struct season *season = &page->layer->season;
        if (page->whole)
            page_link(db, season, page->key, (struct page_name){page->whole->slot, page->chunks});
        else if (page->edited)
            page->slot = page_store(db, season, page->key, &page->encoded, page->chunks).slot;
    }
}

static void store_ready_places(struct txn *txn)
{
    struct pyramid *pyramid = txn->pyramid;
    const page_list *places = &pyramid->places;
    while (pyramid->stored < places->count && places->items[pyramid->stored]->is_ready)
        store_twins(txn->db, places->items[pyramid->stored++]);
}

/* Lane 0 is the writer's own thread, which stores pages while the others go on encoding. */
static void flush_place(void *context, size_t item, int lane)
{
    struct txn *txn = context;
    struct open_page *first = txn->pyramid->places.items[item];
    encode_and_reduce(codec_of(txn->pyramid, lane), first);
    first->is_ready = true;
    if (!lane)
        store_ready_places(txn);
}

/* Reads all that encoding and reducing a place will look at, since other threads do those. */
static void prepare_place(struct txn *txn, struct open_page *first, int level)
{
    bool is_edited = false;
    for (const struct open_page *page = first; page; page = page->twin)
        is_edited |= page->edited;
    for (struct open_page *page = first; page && is_edited; page = page->twin) {
        bool has_heights = geometry_of(txn, page)->heights;
        if (!page->edited || level == LEVEL_MAX)
            continue;
        page->parent = open_page(txn, page->layer, page_key_parent(page->key));
        struct page_geometry *above = geometry_of(txn, page->parent);
        if (has_heights)
            page_heights(above, page->parent->key);
    }
}

/* Stores the level's pages, and leaves in their place the parents that changed. */
static void flush_level(struct txn *txn, int level)
{
    struct pyramid *pyramid = txn->pyramid;
    page_list *pages = &pyramid->level, *places = &pyramid->places;
    /* Unedited pages count as twins too, as those of the layer that a reveal reads. */
    places->count = pyramid->stored = 0;
    for (struct open_page *page = pyramid->pages; page; page = page->hh.next)
        if (page_key_level(page->key) == level)
            *list_add(places) = page;
    twins_chain(places);
    list_each (first, places)
        prepare_place(txn, *first, level);
    parallel_for(places->count, PAGES_PER_THREAD, flush_place, txn);
    store_ready_places(txn);

    size_t parents = 0;
    for (size_t i = 0; i < pages->count; i++) {
        struct open_page *page = pages->items[i];
        if (page->changes_parent && !page->parent->edited) {
            page->parent->edited = true;
            page->parent->chunks = image_is_blank(page->parent->image) ? 0 : ALL_CHUNKS;
            pages->items[parents++] = page->parent;
        }
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds this page */
        HASH_DEL(pyramid->pages, page);
        page_free(page);
    }
    pages->count = parents;
}

static void flush_layer(struct txn *txn, struct open_layer *layer)
{
    struct layer *row = &layer->row;
    if (layer->shrank)
        row->bounds = pages_measure(txn->db, row);
    if (layer->is_recounted)
        layer_save_extent(txn->db, row);
    season_mark_changed(txn->db, &layer->season);
    layer->is_touched = layer->is_recounted = layer->shrank = false;
}

void pyramid_flush(struct txn *txn)
{
    struct pyramid *pyramid = txn->pyramid;
    for (struct open_page *page = pyramid->pages; page; page = page->hh.next)
        if (page->edited)
            *list_add(&pyramid->level) = page;
    list_sort(&pyramid->level, compare_keys);
    record_changes(txn, &pyramid->level);
    for (int level = 0; pyramid->level.count && db_ok(txn->db); level++)
        flush_level(txn, level);
    close_pages(pyramid);

    for (struct open_layer *layer = pyramid->layers; layer; layer = layer->hh.next)
        if (layer->is_touched)
            flush_layer(txn, layer);
}

void pyramid_close(struct txn *txn)
{
    pyramid_flush(txn);
    pyramid_reset(txn->pyramid);
}

struct page_codec *pyramid_codec(struct txn *txn)
{
    return codec_of(txn->pyramid, 0);
}
