/* A mask hides a marker that stands in it, and one whose outline runs into it. A shape that only
 * goes around it, as a world's border does, tells nothing of it and stays. */
#pragma once

#include "core/geo/masking.h"
#include "core/marker/marker.h"

/* Most markers are judged by their facts. If this one cannot be, the result is false and
 * `needs_json` is set. */
bool masking_hides_facts(const struct masking *masking, const struct marker_facts *facts,
                         bool *needs_json);
bool masking_hides_outline(const struct masking *masking, const struct marker_facts *facts,
                           const char *json);
/* Does both. */
bool masking_hides_marker(const struct masking *masking, const struct marker *marker);
