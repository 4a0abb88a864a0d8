/* Branding is how a server's pages look: an accent colour, a description, links and two pictures.
 * The maps of one game share it, and it outlasts seasons. */
#pragma once

#include "core/base/db.h"
#include "core/base/json.h"

enum brand_picture {
    BRAND_LOGO,
    BRAND_FAVICON,
    BRAND_PICTURES
};

extern const char *const brand_picture_names[BRAND_PICTURES];

/* A change whose parts have been checked. Zeroed, it changes nothing. */
struct branding_patch {
    json_t *fields; /* Those that are null are reset. */
    struct {
        bool is_set;
        struct buffer png; /* An empty one removes the picture. */
    } pictures[BRAND_PICTURES];
};

/* Gives every field. A picture is its address, which changes with its bytes, or null. */
json_t *branding_load(struct db *db, const char *game);
/* The buffer is empty if there is no such picture. */
struct buffer branding_load_picture(struct db *db, const char *game, enum brand_picture which);
void branding_update(struct db *db, const char *game, const struct branding_patch *patch);
void branding_patch_clear(struct branding_patch *patch);
