/* This header gives uthash's tables and lists a hash that is quick on long keys. */
#pragma once

#include <xxhash.h>

#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)XXH3_64bits(key, length))

#include <uthash.h>
#include <utlist.h>
