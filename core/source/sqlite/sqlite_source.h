/* The source is another program's SQLite database with a table chunks(x, y, colors). */
#pragma once

#include "core/source/source.h"

extern const struct source_kind table_source;
