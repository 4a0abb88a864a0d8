/* Copying and erasing whole pages by their names, which decodes nothing. A coarse page is copied
 * too where all that lies under it is equal in both layers, so only those at the edges are made
 * anew. */
#pragma once

#include "core/store/pages/edits.h"
#include "core/store/pages/pages.h"

struct relink {
    const struct season *season;
    struct layer from; /* without an id for erasing */
    struct layer into;
    edit_list edits;
    bool shrank;
};

/* Gives a level-0 page of `into`, which had `old`, the name. Keys must rise. */
void relink_page(struct txn *txn, struct relink *relink, page_key key, struct page_name old,
                 struct page_name name);
/* Brings the coarse levels and the layer's row up to date, and frees the edits. */
void relink_finish(struct txn *txn, struct relink *relink);
