/* The source is one dimension of a Minecraft Java world. Its z grows south, so our y is -z - 1. */
#pragma once

#include "core/source/source.h"

extern const struct source_kind minecraft_world;
extern const struct source_option unfinished_option;
