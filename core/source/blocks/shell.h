/* The shell of a world is the blocks that can be seen from what is open (volume.h). */
#pragma once

#include "core/source/blocks/stack.h"

/* Fills the zeroed geometry of the chunk in the middle. `around` has the stacks' terrains. */
void shell_find(const struct stack_window *window, const struct neighbourhood *around,
                struct geometry *geometry);
