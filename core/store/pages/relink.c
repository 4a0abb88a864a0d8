#include "core/store/pages/relink.h"

#include "core/store/layers.h"
#include "core/store/pages/coarse.h"
#include "core/store/pages/versions.h"

void relink_page(struct txn *txn, struct relink *relink, page_key key, struct page_name old,
                 struct page_name name)
{
    page_link(txn->db, relink->season, key, name);
    relink->into.chunks += __builtin_popcount(name.chunks) - __builtin_popcount(old.chunks);
    relink->into.bounds =
        area_unite(relink->into.bounds, page_chunks_bounds(page_key_window(key).area, name.chunks));
    *list_add(&relink->edits) = (struct edit){
        key, page_chunks_bounds(page_key_window(key).area, name.chunks | old.chunks), true};
    relink->shrank |= old.chunks & ~name.chunks;
}

static struct page_name name_in_source(struct txn *txn, const struct relink *relink, page_key key)
{
    const struct layer *from = &relink->from;
    return from->id ? page_find(txn->db, from->moment, page_key_in(from->id, key))
                    : (struct page_name){0};
}

static bool may_copy_coarse_page(struct txn *txn, const struct relink *relink, page_key key)
{
    const struct layer *from = &relink->from;
    bool is_equal = !from->id || (from->reduce == relink->into.reduce && !from->rebuild_after);
    for (int quarter = 0; is_equal && quarter < 4; quarter++) {
        page_key child = page_key_child(key, quarter);
        is_equal = page_names_equal(page_find(txn->db, relink->into.moment, child),
                                    name_in_source(txn, relink, child));
    }
    return is_equal;
}

/* Replaces the edits' keys with those of their parents, and updates these. */
static void relink_parents(struct txn *txn, struct relink *relink)
{
    struct edit *parents = relink->edits.items;
    size_t count = 0;
    list_each (edit, &relink->edits)
        if (!count || parents[count - 1].key != page_key_parent(edit->key))
            parents[count++].key = page_key_parent(edit->key);
    relink->edits.count = count;
    list_each (parent, &relink->edits)
        if (may_copy_coarse_page(txn, relink, parent->key))
            page_link(txn->db, relink->season, parent->key,
                      name_in_source(txn, relink, parent->key));
        else
            coarse_page_rebuild(txn, relink->season, &relink->into, parent->key);
}

void relink_finish(struct txn *txn, struct relink *relink)
{
    if (!relink->edits.count)
        return;
    edits_record(txn, relink->season, &relink->into.name, &relink->edits);
    for (int level = 0; level < LEVEL_MAX; level++)
        relink_parents(txn, relink);
    if (relink->shrank)
        relink->into.bounds = pages_measure(txn->db, &relink->into);
    layer_save_extent(txn->db, &relink->into);
    season_mark_changed(txn->db, relink->season);
    free(relink->edits.items);
}
