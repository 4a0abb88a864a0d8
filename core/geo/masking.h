/* A masking is all that a season's masks hide, as areas that may overlap. Zeroed, it hides nothing.
 */
#pragma once

#include "core/base/memory.h"
#include "core/geo/geo.h"

typedef LIST(struct area) area_list;

struct masking {
    area_list hidden;
    double scale; /* of the season */
};

void masking_hide(struct masking *masking, struct area area);
void masking_hide_outside(struct masking *masking, struct area area);
void masking_clear(struct masking *masking);

/* The area must not be empty for these two. */
bool masking_hides_any(const struct masking *masking, struct area area);
bool masking_hides_all(const struct masking *masking, struct area area);
/* Gives what still shows of the area, in parts that do not overlap. The caller frees the items. */
area_list masking_split(const struct masking *masking, struct area area);
/* Gives the smallest area around what still shows of the area. */
struct area masking_trim(const struct masking *masking, struct area area);
