/* This module puts the game's names for its buildings into plain words. */
#pragma once

/* Returns "Gun store" for "store_gun_sm_01", and "Trader Joel" for "trader_joel". The caller frees
 * the title. */
char *prefab_title(const char *name);
