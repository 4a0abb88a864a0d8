#include "core/store/pages/pyramid.h"

#include "core/base/hash_table.h"
#include "core/base/parallel.h"
#include "core/store/layers.h"
#include "core/store/pages/edits.h"
#include "core/store/pages/versions.h"

enum {
    OPEN_PAGES_MAX = 1024, /* 16 MiB of pixels; a larger write flushes as it goes */
    PAGES_PER_THREAD = 8,
    TWINS_COMPARED = 8,
};

struct layer_key {
    int64_t world, moment;
    struct name name;
};

/* Without the padding. */
#define LAYER_KEY_BYTES (offsetof(struct layer_key, name) + sizeof(struct name))

struct open_layer {
    struct layer_key key;
    UT_hash_handle hh;
    struct world world;
    struct layer row;
    bool is_touched, is_recounted;
    bool shrank; /* a chunk at the edge of the bounds went */
};

struct open_page {
    page_key key;
    UT_hash_handle hh;
    struct open_layer *layer;
    struct image image;
    bool edited;
    struct area edited_area; /* level 0 only */
    bool moves_fog;          /* level 0 only */
    struct open_page *parent;
    bool changes_parent;
    struct open_page *twin; /* the next of those at its place, in other layers */
    struct buffer encoded;
    chunk_mask chunks;
    pixel pixels[PAGE_PIXELS];
};

typedef LIST(struct open_page *) page_list;

struct pyramid {
    struct open_layer *layers;
    struct open_page *pages;
    page_list level;  /* the edited pages of the level being flushed */
    page_list places; /* the first of them at each place */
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

static void close_pages(struct pyramid *pyramid)
{
    struct open_page *page = pyramid->pages, *next;
    HASH_CLEAR(hh, pyramid->pages);
    for (; page; page = next) {
        next = page->hh.next;
        buffer_clear(&page->encoded);
        free(page);
    }
    pyramid->level.count = 0;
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

struct open_layer *layer_open(struct txn *txn, const struct world *world, const char *name)
{
    struct open_layer *layer;
    struct layer_key key = {world->id, world->moment, name_of(name)};
    HASH_FIND(hh, txn->pyramid->layers, &key, LAYER_KEY_BYTES, layer);
    if (!layer) {
        layer = NEW(struct open_layer);
        layer->row = layer_find(txn->db, world, name);
        layer->key = key;
        HASH_ADD(hh, txn->pyramid->layers, key, LAYER_KEY_BYTES, layer);
    }
    layer->world = *world;
    return layer;
}

bool layer_create(struct txn *txn, struct open_layer *layer)
{
    if (!layer->row.id)
        layer->row.id = layer_insert(txn->db, &layer->world, layer->row.name.text);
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
    page_read(txn->db, codec_of(pyramid, 0), layer->row.moment, key, page->image);
    HASH_ADD(hh, pyramid->pages, key, sizeof key, page);
    return page;
}

static struct open_page *page_of_chunk(struct txn *txn, struct open_layer *layer, int32_t x,
                                       int32_t y)
{
    enum {
        SHIFT = PAGE_SHIFT - CHUNK_SHIFT
    };
    if (HASH_COUNT(txn->pyramid->pages) >= OPEN_PAGES_MAX)
        pyramid_flush(txn);
    return open_page(txn, layer, page_key_at(layer->row.id, 0, x >> SHIFT, y >> SHIFT));
}

bool layer_holds(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y)
{
    return layer->row.id && !image_is_blank(image_crop(page_of_chunk(txn, layer, x, y)->image,
                                                       area_of_cell(x, y, CHUNK_SHIFT)));
}

bool layer_read(struct txn *txn, struct open_layer *layer, struct chunk *chunk)
{
    if (!layer_holds(txn, layer, chunk->x, chunk->y))
        return false;
    image_copy(chunk_image(chunk), page_of_chunk(txn, layer, chunk->x, chunk->y)->image);
    return true;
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
    pixel *stored = image_at(page->image, area.west, area.south), before = 0, difference = 0;
    for (size_t y = 0; y < CHUNK_SIDE; y++) {
        pixel row[CHUNK_SIDE];
        memcpy(row, &stored[y * PAGE_SIDE], sizeof row);
        memcpy(&stored[y * PAGE_SIDE], &chunk->pixels[y * CHUNK_SIDE], sizeof row);
        for (size_t x = 0; x < CHUNK_SIDE; x++) {
            before |= row[x];
            difference |= row[x] ^ chunk->pixels[y * CHUNK_SIDE + x];
        }
    }
    if (!difference)
        return false;
    page->edited = layer->is_touched = true;
    page->edited_area = area_unite(page->edited_area, area);
    if (is_present != (before != 0)) {
        page->moves_fog = true;
        count_chunk(layer, area, is_present);
    }
    return true;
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
        *list_add(&edits) = (struct edit){(*page)->key, (*page)->edited_area, (*page)->moves_fog};
        if (page + 1 < pages->items + pages->count && page[1]->layer == layer)
            continue;
        edits_record(txn, &layer->world, &layer->row.name, &edits);
        edits.count = 0;
    }
    free(edits.items);
}

static int compare_places(const void *a, const void *b)
{
    return memcmp(&(*(struct open_page *const *)a)->image.area,
                  &(*(struct open_page *const *)b)->image.area, sizeof(struct area));
}

static void group_by_place(struct pyramid *pyramid)
{
    page_list *places = &pyramid->places;
    places->count = 0;
    list_each (page, &pyramid->level)
        *list_add(places) = *page;
    list_sort(places, compare_places);
    size_t count = 0;
    list_each (page, places) {
        bool is_twin = count && compare_places(page, &places->items[count - 1]) == 0;
        (*page)->twin = is_twin ? places->items[--count] : NULL;
        places->items[count++] = *page;
    }
    places->count = count;
}

/* Players mostly see the same, so one encoding often serves several layers.
 * Safe side by side: siblings write to different quarters of their parent. */
static void encode_and_reduce(void *context, size_t item, int lane)
{
    struct pyramid *pyramid = context;
    struct open_page *first = pyramid->places.items[item];
    for (struct open_page *page = first; page; page = page->twin) {
        const struct open_page *equal = first;
        for (int looks = 0;
             equal != page && memcmp(equal->pixels, page->pixels, sizeof page->pixels) != 0;)
            equal = ++looks < TWINS_COMPARED ? equal->twin : page;
        if (equal == page)
            page_encode(codec_of(pyramid, lane), page->key, page->pixels, &page->encoded);
        else
            buffer_append(&page->encoded, equal->encoded.bytes, equal->encoded.size);
        page->chunks = page_chunks(page->key, page->image);
        if (page->parent)
            page->changes_parent = image_reduce(
                page->layer->row.reduce,
                image_crop(page->parent->image, area_cells(page->image.area, 1)), page->image);
    }
}

/* Stores the level's pages, and leaves in their place the parents that changed. */
static void flush_level(struct txn *txn, int level)
{
    page_list *pages = &txn->pyramid->level;
    if (level < LEVEL_MAX)
        list_each (page, pages)
            (*page)->parent = open_page(txn, (*page)->layer, page_key_parent((*page)->key));
    group_by_place(txn->pyramid);
    parallel_for(txn->pyramid->places.count, PAGES_PER_THREAD, encode_and_reduce, txn->pyramid);

    size_t parents = 0;
    for (size_t i = 0; i < pages->count; i++) {
        struct open_page *page = pages->items[i];
        page_store(txn->db, &page->layer->world, page->key, &page->encoded, page->chunks);
        if (page->changes_parent && !page->parent->edited) {
            page->parent->edited = true;
            pages->items[parents++] = page->parent;
        }
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds this page */
        HASH_DEL(txn->pyramid->pages, page);
        buffer_clear(&page->encoded);
        free(page);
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
    world_mark_changed(txn->db, &layer->world);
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
