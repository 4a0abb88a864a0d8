/* This module decodes a map block of 16x16x16 nodes, in serialisation versions 25 to 29. */
#pragma once

#include "core/source/blocks/section.h"

/* A reader belongs to one thread, and borrows the rules. */
struct block_reader *block_reader_new(const struct block_rules *rules);
void block_reader_free(struct block_reader *reader);

/* Fills an empty section from a block as the database has it. */
bool block_read(struct block_reader *reader, const void *data, size_t size,
                struct section_blocks *section, struct fault *err);
