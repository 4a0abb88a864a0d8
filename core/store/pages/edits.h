/* Telling the feed of changes which level-0 pages of a layer were edited. */
#pragma once

#include "core/store/pages/page_key.h"
#include "core/store/txn.h"

struct edit {
    page_key key;
    struct area area;
    bool moves_fog; /* chunks came or went */
};

typedef LIST(struct edit) edit_list;

/* The keys must rise. */
void edits_record(struct txn *txn, const struct season *season, const struct name *layer,
                  const edit_list *edits);
