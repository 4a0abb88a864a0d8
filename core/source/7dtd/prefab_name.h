/* The game's names for its buildings, in plain words. */
#pragma once

/* "Gun store" for "store_gun_sm_01", "Trader Joel" for "trader_joel". The caller frees it. */
char *prefab_title(const char *name);
