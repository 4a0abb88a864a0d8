/* A player's land changes only where they look, so its history tells who was near a change. */
#pragma once

#include "core/store/history/difference.h"

/* Appends the sorted ids of the players whose own land differs in the query's area. The query's
 * layers and cursor are not used. */
void witnesses_list(struct reader *reader, const struct difference_query *query, text_list *ids);
