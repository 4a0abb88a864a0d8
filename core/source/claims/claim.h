/* A claim is a piece of land or a place, as a plugin's file tells it: in the game's coordinates,
 * and with people as the file names them. Once it is in a list it never changes. */
#pragma once

#include "core/base/json.h"
#include "core/base/text.h"

#include <stdatomic.h>

/* A figure says what a claim's points mean. */
enum figure {
    FIGURE_POINT,
    FIGURE_LINE,
    FIGURE_POLYGON,
    FIGURE_ELLIPSE,       /* its middle, and then its two radii */
    FIGURE_BLOCKS,        /* two opposite corner blocks, which both belong to it */
    FIGURE_BLOCK_POLYGON, /* blocks, through whose middles its edge runs */
    FIGURE_CELLS,         /* squares of `cell_side` blocks, by their indices */
};

struct game_point {
    double x, z;
};

struct claim {
    atomic_int references;
    int64_t stamp;
    char *world; /* as the plugin names it */
    char *id;    /* unique in its format and world */
    /* These are a marker's fields, such as "name" and "color". Without a name it is called after
     * its owner and `noun`, a literal. */
    json_t *fields;
    const char *noun;
    text_list owners, members; /* UUIDs or names */
    char *known_name;          /* of its only owner, if the plugin has that too; or NULL */
    bool is_hidden;            /* The plugin shows it to its owners alone. */
    bool names_owner;          /* Its owner's name follows its own. */
    enum figure figure;
    int cell_side;
    LIST(struct game_point) points;
};

typedef LIST(struct claim *) claim_list;

struct claim *claim_new(const char *world, const char *id, enum figure figure);
struct claim *claim_copy(const struct claim *claim);
struct claim *claim_retain(struct claim *claim);
void claim_release(struct claim *claim);

/* These set a marker's field. Text that is NULL or empty, and a colour that is none, set nothing.
 */
void claim_set_text(struct claim *claim, const char *field, const char *text);
void claim_set_color(struct claim *claim, double rgb);
void claim_set_data_take(struct claim *claim, const char *key, json_t *value);
/* Adds a point, unless it lies beyond any world. */
bool claim_add_point(struct claim *claim, double x, double z);
/* Adds a string, or each in an array, unless it is empty or there already. */
void people_add(text_list *people, const json_t *names);

/* Gives the colour of an owner's claims, where the game has none. */
const char *claim_color_of(const char *owner);

void claim_list_add_take(claim_list *claims, struct claim *claim);
void claim_list_clear(claim_list *claims);
