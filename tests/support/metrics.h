/* Tests read the daemon's metrics by their series, without "chunkmap_". */
#pragma once

#include "tests/support/daemon.h"

double metric(struct daemon *daemon, const char *series);

#define expect_metric(daemon, series, value) ck_assert_double_eq(metric(daemon, series), value)
