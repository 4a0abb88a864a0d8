/* Tells the copies that people leave in a save's Player folder from what the game wrote there. */
#pragma once

#include "core/base/text.h"

/* Tells whether any of the names holds a Steam or EOS account's id. */
bool has_account_ids(const text_list *names);
/* The name is a folder's, or a file's with ".map" in it. Beside accounts, a name that the game
 * cannot have given counts as a copy's too. */
bool is_named_as_copy(const char *name, bool is_folder, bool is_beside_accounts);
