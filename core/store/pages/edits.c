#include "core/store/pages/edits.h"

enum {
    CHANGES_PER_LAYER = 64
};

/* Pages whose keys agree above `shift` bits lie in one square. */
static bool starts_square(const edit_list *edits, const struct edit *edit, int shift)
{
    return edit == edits->items || edit->key >> shift != edit[-1].key >> shift;
}

/* There is one change for each page, or for each of the smallest squares that keep them few. */
void edits_record(struct txn *txn, const struct season *season, const struct name *layer,
                  const edit_list *edits)
{
    int shift = -2;
    for (size_t squares = SIZE_MAX; squares > CHANGES_PER_LAYER;) {
        shift += 2;
        squares = 0;
        list_each (edit, edits)
            squares += starts_square(edits, edit, shift);
    }
    list_each (edit, edits) {
        if (starts_square(edits, edit, shift))
            txn_record(txn, (struct change){CHANGE_PIXELS, *season, .layer = *layer});
        struct change *change = &txn->changes.items[txn->changes.count - 1];
        change->area = area_unite(change->area, edit->area);
        change->moves_fog |= edit->moves_fog;
    }
}
