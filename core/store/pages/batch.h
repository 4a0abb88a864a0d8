/* A batch is many chunks that are written together, to one or more layers. */
#pragma once

#include "core/image/pixel.h"
#include "core/layer/name.h"
#include "core/store/txn.h"

struct batch_record {
    int32_t x, y;
    const unsigned char *colors;
    int64_t page;
};

/* A batch borrows the colours of its records. */
struct batch {
    enum chunk_format format;
    bool has_heights; /* The records hold floats in place of the colours of CHUNK_RGBA. */
    LIST(struct batch_record) records;
};

bool batch_add(struct batch *batch, int64_t x, int64_t y, const void *colors, struct fault *err);
/* Fails if a height is out of range. */
bool batch_check_heights(const struct batch *batch, struct fault *err);
/* Sorts the records for writing, and counts the pages of all levels that they touch in one layer.
 * The time to write them follows that count, however many chunks a page gets. */
int64_t batch_prepare(struct batch *batch);
/* Writes a prepared batch. Of two records for one chunk, the later counts. Returns the changed
 * chunks of all the layers. Heights for a chunk without colours fail the transaction. */
int64_t batch_write(struct batch *batch, struct txn *txn, const struct season *season,
                    const struct layer_list *layers);
