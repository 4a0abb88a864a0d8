/* This module decodes a map block of 16x16x16 nodes, in serialisation versions 25 to 29. */
#pragma once

#include "core/source/blocks/section.h"
#include "core/source/luanti/signs.h"

/* A reader belongs to one thread, and borrows the rules. */
struct block_reader *block_reader_new(const struct block_rules *rules);
void block_reader_free(struct block_reader *reader);

/* Fills an empty section from a block as the database has it. */
bool block_read(struct block_reader *reader, const void *data, size_t size,
                struct section_blocks *section, struct fault *err);
/* Adds the signs that opt in, at their places within the block. The first function is for the block
 * that was just read, and the second passes over a damaged one. */
void block_list_signs(struct block_reader *reader, sign_list *signs);
void block_read_signs(struct block_reader *reader, const void *data, size_t size, sign_list *signs);
