/* Heights and blocks as the daemon serves them, read by the description in docs/3d.md. */
#pragma once

#include "core/image/geometry.h"
#include "tests/support/api.h"

struct served_block {
    int x, y, height;
    uint32_t rgb;
    unsigned shape, variant, faces;
};

struct served_blocks {
    struct served_block *items;
    size_t count;
};

/* x and y count squares. `query` may be "". */
struct served_blocks get_square(struct client *client, int x, int y, const char *query);
/* Gives NULL if there is none. */
const struct served_block *block_at(struct served_blocks blocks, int x, int y, int height);
/* Gives a pixel of that level, or NAN if it is unknown. */
double get_height(struct client *client, int level, int x, int y, const char *query);

#define expect_height(client, level, x, y, query, height)                                          \
    ck_assert_double_eq(get_height(client, level, x, y, query), height)
#define expect_no_height(client, level, x, y, query)                                               \
    ck_assert_double_nan(get_height(client, level, x, y, query))
