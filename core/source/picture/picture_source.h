/* The source is a north-up PNG of a level. Its bounds in world units set the world's scale. */
#pragma once

#include "core/source/source.h"

extern const struct source_kind picture_source;
