/* The manifest and the logs are sequences of records, which are cut to fit pages. */
#pragma once

#include "core/base/fault.h"
#include "core/base/memory.h"
#include "core/source/leveldb/slice.h"

struct records {
    struct buffer content;   /* the whole records, one after another */
    LIST(struct slice) list; /* They point into the content. */
    bool is_cut; /* The file ends inside a record, as it does while that is being written. */
};

/* Fills zeroed records. It fails if a record before the file's end is damaged. */
bool records_read(struct records *records, const char *path, struct fault *err);
void records_clear(struct records *records);
/* Tells whether the later records are the earlier ones, and perhaps more. */
bool records_continue(const struct records *earlier, const struct records *later);

/* Tells whether the bytes have this checksum, in the masked form that LevelDB stores. */
bool checksum_matches(struct slice bytes, uint32_t stored);
