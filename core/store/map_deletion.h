/* Deleting a whole map. */
#pragma once

#include "core/store/txn.h"

/* Discards the map's seasons, and deletes its players, its tokens, whose ids it appends, and all
 * else that names it. */
void map_delete(struct txn *txn, const char *map, text_list *token_ids);
