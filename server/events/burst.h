/* A burst is changes that wait to be announced together, merged where that loses nothing. */
#pragma once

#include "core/store/change.h"

/* Keeps a reference to the change's marker. */
void burst_add(change_list *burst, const struct change *change);
void burst_clear(change_list *burst);
