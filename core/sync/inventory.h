/* An inventory lists the chunks of a part of a save: where they lie, and a hash of their colours.
 * Comparing it with what the part gave before tells a save that was played on from a wiped one. */
#pragma once

#include "core/base/db.h"
#include "core/image/pixel.h"

struct inventory {
    /* Each entry is a place, with a hash of its colours in the low byte. */
    LIST(int64_t) entries;
    uint64_t digest; /* The digest covers all the chunks, in any order. */
};

void inventory_add(struct inventory *inventory, const struct chunk *chunk);
/* An inventory must be sorted before it is saved or compared. */
void inventory_sort(struct inventory *inventory);
/* Counting sorts the inventory too. */
size_t inventory_count_places(struct inventory *inventory);
void inventory_clear(struct inventory *inventory);

/* Records what the part holds now, and adds that to all that it ever gave. */
void inventory_save(struct db *db, int64_t part, const struct inventory *held);
/* Appends all that the part ever gave. */
void inventory_load_given(struct db *db, int64_t part, struct inventory *given);

/* An overlap counts the chunks of one inventory that another has too, and those with the same
 * colours. */
struct overlap {
    int64_t held, alike;
};

struct overlap inventory_overlap(const struct inventory *given, const struct inventory *held);
