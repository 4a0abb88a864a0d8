#pragma once

#include "core/source/source.h"

extern const struct source_kind bedrock_world;
