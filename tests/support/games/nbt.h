/* Minecraft's NBT, written as JSON with ' for ". A whole number is an int, and any other a double.
 * A name may end in ":I" for an array of ints, ":L" for a long, or ":F" for a list of floats. */
#pragma once

#include "tests/support/games/minecraft.h"

/* Gives the root compound, not compressed. */
struct bytes nbt_of(const char *source);
/* Gives it as Bedrock stores it. */
struct bytes little_nbt_of(const char *source);
/* Writes it gzipped and by renaming, as the game does. */
void write_dat(const char *path, const char *source);
/* Gives the chunk these fields too, where its version keeps them. */
struct mc_chunk with_fields(struct mc_chunk chunk, const char *source);
