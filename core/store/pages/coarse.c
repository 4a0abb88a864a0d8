#include "core/store/pages/coarse.h"

#include "core/store/geometry/reading.h"
#include "core/store/layers.h"
#include "core/store/pages/pyramid.h"
#include "core/store/pages/versions.h"

enum {
    PAGES_PER_BATCH = 256
};

void coarse_page_rebuild(struct txn *txn, const struct season *season, const struct layer *layer,
                         page_key key)
{
    pixel pixels[PAGE_PIXELS], child_pixels[PAGE_PIXELS];
    struct image page = {page_key_window(key).area, pixels, PAGE_SIDE};
    image_erase(page);
    struct page_geometry geometry = {0};
    for (int quarter = 0; quarter < 4; quarter++) {
        page_key child_key = page_key_child(key, quarter);
        struct image child = {page_key_window(child_key).area, child_pixels, PAGE_SIDE};
        image_erase(child);
        struct page_name name =
            page_load(txn->db, pyramid_codec(txn), season->moment, child_key, child);
        image_reduce(layer->reduce, image_crop(page, area_cells(child.area, 1)), child);
        struct page_geometry below = {0};
        geometry_read(txn->db, pyramid_codec(txn), child_key, name, HEIGHTS_AND_BLOCKS, &below);
        page_geometry_reduce(&geometry, &below, child_key);
        page_geometry_clear(&below);
    }
    struct content encoded = {0};
    content_encode(pyramid_codec(txn), key, pixels, &geometry, &encoded);
    page_store(txn->db, season, key, &encoded, ALL_CHUNKS);
    content_clear(&encoded);
    page_geometry_clear(&geometry);
}

/* Goes through level 1, then level 2, and so on. Gives 0 after the last. */
static page_key next_coarse_page(struct db *db, const struct layer *layer)
{
    bool begins = layer->rebuild_after == REBUILD_ALL;
    int level = begins ? 1 : page_key_level(layer->rebuild_after);
    page_key key = 0, first = begins ? page_key_first(layer->id, 1) : layer->rebuild_after + 1;
    for (; !key && level <= LEVEL_MAX; first = page_key_first(layer->id, ++level))
        key = pages_first_key(db, first, page_key_first(layer->id, level - 1));
    return key;
}

bool coarse_levels_rebuild(struct txn *txn, const struct season *season, const char *name)
{
    pyramid_close(txn);
    struct layer layer = layer_find(txn->db, season, name);
    if (!layer.rebuild_after)
        return false;
    for (int i = 0;
         i < PAGES_PER_BATCH && (layer.rebuild_after = next_coarse_page(txn->db, &layer)); i++)
        coarse_page_rebuild(txn, season, &layer, layer.rebuild_after);
    layer_save_rebuild(txn->db, &layer);
    if (!layer.rebuild_after && layer.chunks)
        txn_record(txn, (struct change){CHANGE_PIXELS, *season, layer.name, .area = layer.bounds});
    return layer.rebuild_after && db_ok(txn->db);
}
