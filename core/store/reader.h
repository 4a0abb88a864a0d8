/* A read-only connection to a store, with the buffers that decoding its pages needs. It belongs to
 * one thread, and works whether or not a writer has the store open. */
#pragma once

#include "core/base/db.h"

struct reader {
    struct db *db;
    struct page_codec *codec;
};

struct reader *reader_open(const char *store_path, struct fault *err);
void reader_close(struct reader *reader);
