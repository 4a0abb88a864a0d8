/* Both editions of Minecraft look alike: these functions give their blocks and biomes colours. */
#pragma once

#include "core/source/blocks/stack.h"
#include "core/source/minecraft/nbt.h"

#define COLORS_FILE "colors.txt"

void colors_add_built_in(const struct block_rules *rules, struct survey *survey);
/* Adds the file that the source names, or else the one in its folder or its world's, if any. */
bool colors_add_own(const struct block_rules *rules, const struct source *source,
                    const char *folder, struct survey *survey, struct fault *err);
/* `fate` says what becomes of a block without a colour. */
void colors_warn_of_unknown(const struct block_rules *rules, const char *fate, text_list *warnings);

void block_state_waterlog(struct block_state *state);

/* x and z count from the chunk's corner. The name is empty where the chunk does not tell it. */
typedef struct nbt_text biome_finder(const void *chunk, int x, int y, int z);
/* Gives a scanned stack the tints of its biomes, if its style has any. */
void stack_tint(struct stack *stack, biome_finder *find, const void *chunk, bool notes_unknown);
