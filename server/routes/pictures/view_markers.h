/* These functions find the markers that a call of /view follows and draws. */
#pragma once

#include "core/minimap/marker_painter.h"
#include "server/routes/dispatch/call.h"

struct marker_options {
    bool are_drawn, turns_with_heading;
    double scale;
    const char *follow; /* This is an id, or NULL. */
    struct name layer;  /* The followed marker's layer is "" if only an id was given. */
};

/* Also checks that the caller may read the followed marker's layer. */
bool marker_options_parse(const struct call *call, struct marker_options *options,
                          struct fault *err);
/* Gives a call of `world` alone the readable floor that the followed marker is on, if any. */
void view_choose_floor(struct call *call, struct db *db, const struct marker_options *options);
/* Moves the view to the followed marker, and fills in the rest. It fails through the db. */
bool view_markers_gather(const struct call *call, struct db *db,
                         const struct marker_options *options, struct minimap_markers *markers);
