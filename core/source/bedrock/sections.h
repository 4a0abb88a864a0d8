/* This module decodes a section, in the form of any version. */
#pragma once

#include "core/source/blocks/section.h"
#include "core/source/leveldb/slice.h"

enum {
    ANCIENT_SECTIONS = 8
};

/* These fill an empty section. Its cells are set if it has several types. */
bool bedrock_section_read(struct slice record, const struct block_rules *rules,
                          struct section_blocks *blocks, struct fault *err);
/* Before 1.0, one record held all of a chunk's sections. */
bool ancient_section_read(struct slice record, int y, const struct block_rules *rules,
                          struct section_blocks *blocks, struct fault *err);
