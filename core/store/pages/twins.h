/* Twins are the open pages at one place, in different layers. Players mostly see the same land, or
 * parts of it, so one content often serves them all and is encoded once. */
#pragma once

#include "core/store/pages/open_page.h"

/* Chains the twins among pages of one level, and leaves the first of each chain in the list. */
void twins_chain(page_list *pages);
/* Gives a page from `first` up to its twin `page` that holds all of that page's chunks with the
 * same pixels, or NULL. */
const struct open_page *twins_find_whole(const struct open_page *first,
                                         const struct open_page *page);
