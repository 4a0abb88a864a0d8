/* The pixel rules, done the slow and obvious way. It shares types with core, but no logic. */
#pragma once

#include "tests/support/pictures.h"

/* One layer. */
struct model {
    LIST(struct chunk) chunks;
};

struct model *model_of(struct chunks chunks);
/* A wholly transparent chunk deletes. Returns whether anything changed. */
bool model_write(struct model *model, struct chunk chunk);
/* Forgets the chunks that the pixels of `area` touch, and returns how many. */
int model_erase(struct model *model, struct area area);
/* Zeroed when there are no chunks. */
struct area model_bounds(const struct model *model);
struct image model_draw(const struct model *model, struct window window);

/* Children in the order NW, NE, SW, SE. */
pixel model_reduce(const pixel children[4]);
pixel model_mean(const pixel children[4]);
pixel model_over(pixel top, pixel bottom);
/* Lays `top` over `bottom`, of the same area, and returns a new image. */
struct image model_composite(struct image top, struct image bottom);
