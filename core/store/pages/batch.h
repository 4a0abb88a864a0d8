/* Many chunks in one body: records of int32 x, int32 y, then colours, little-endian. */
#pragma once

#include "core/image/pixel.h"
#include "core/layer/name.h"
#include "core/store/txn.h"

struct batch_record {
    int32_t x, y;
    const unsigned char *colours;
    int64_t page;
};

/* A checked batch. It points into the body. */
struct batch {
    enum chunk_format format;
    LIST(struct batch_record) records;
};

bool batch_add(struct batch *batch, int64_t x, int64_t y, const void *colours, struct fault *err);
bool batch_parse(struct batch *batch, const unsigned char *body, size_t size, struct fault *err);
/* Of two records for one chunk, the later counts. Returns the changed chunks of all the layers. */
int64_t batch_write(struct batch *batch, struct txn *txn, const struct world *world,
                    const struct layer_list *layers);
