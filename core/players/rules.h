/* What every write means for players, whoever makes it. */
#pragma once

#include "core/store/txn.h"

/* A store is opened with these. */
extern const struct write_rules player_rules;
