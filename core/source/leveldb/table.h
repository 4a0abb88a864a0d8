/* A table is a sorted file that never changes. Its reader keeps one block, and no file open. */
#pragma once

#include "core/base/fault.h"
#include "core/base/memory.h"
#include "core/source/leveldb/slice.h"

/* Of a key's entries, the one with the highest sequence counts. */
struct entry {
    struct slice key, value;
    uint64_t sequence;
    bool is_deletion;
};

/* This is what the manifest tells of a table. */
struct table {
    uint64_t level, number, size;
    struct slice first, last;
};

struct table_block {
    struct buffer bytes, key;
    struct input rest; /* of its entries */
    uint64_t offset;
};

/* A zeroed reader is ready for use. */
struct table_reader {
    const struct table *table;
    char *path;
    struct table_block index, data;
    struct buffer packed;
    struct libdeflate_decompressor *inflater;
    struct entry entry;
    bool has_entry;
};

/* Splits a key as tables store it, which ends with its sequence. */
bool entry_set_key(struct entry *entry, struct slice stored);
char *table_path(const char *folder, const struct table *table);

/* Goes to the first entry at or after the key. If the file is gone, the fault is FAULT_BUSY. */
bool table_seek(struct table_reader *reader, const char *folder, const struct table *table,
                struct slice key, struct fault *err);
bool table_next(struct table_reader *reader, struct fault *err);
void table_reader_clear(struct table_reader *reader);
