/* The route table. It alone says who may do what: dispatch checks a route's `access` against the
 * layers that its `name_layers` finds, before its handler sees the call. */
#pragma once

#include "server/routes/call.h"

enum access {
    ACCESS_ADMIN,   /* first, so that a route that forgets to say is closed */
    ACCESS_MONITOR, /* its counts cover every layer of every map, and so must the token */
    ACCESS_WRITE,   /* to the layers that it names */
    ACCESS_READ,    /* of those that it names; naming none, it must filter with access_shows() */
    ACCESS_OPEN,    /* it tells nothing of a layer without asking access_may_read() */
};

enum body {
    BODY_NONE,
    BODY_JSON,
    BODY_CHUNKS
};

struct route {
    const char *method;
    const char *path; /* {...} stands for a segment */
    call_step *handle;
    enum access access;
    call_step *name_layers;
    const char *parameters; /* all that a write takes, with ", " between them */
    enum body body;
    bool is_picture;    /* ".png" may follow */
    bool is_sitewide;   /* it need not name a map */
    bool is_vital;      /* answered even on a connection over the limit */
    bool is_dashboard;  /* takes that API's token header, and refuses with 403 alone */
    bool ignores_token; /* so that the viewer loads, and can say that its link has expired */
};

/* Ends with a route that has no method. */
extern const struct route routes[];

static inline bool route_is_write(const struct route *route)
{
    return !text_equal(route->method, "GET");
}

call_step get_viewer, get_minimap_page, get_viewer_file;
call_step get_tile, get_overview, get_view, get_cover;
call_step get_info, get_health, get_ready, get_openapi;
call_step get_chunk, put_chunk, post_chunks;
call_step delete_chunks, post_reveal, post_invalidate;
call_step put_content_key, get_content_keys, delete_content_key;
call_step get_markers, get_marker, put_marker, patch_marker, delete_marker;
call_step post_markers, delete_markers;
call_step get_icon, get_events;
call_step get_metrics;
call_step get_xyz_tile, get_tilejson;
call_step get_dashboard_tile, get_dashboard_map_info, get_dashboard_config;
call_step get_maps, put_default_map;
call_step post_token, get_tokens, delete_token;

/* For `name_layers`. The default is the world, except for name_layers_if_given. */
call_step name_layers, name_layers_if_given;     /* `layers=` */
call_step name_layer;                            /* `layer=` */
call_step name_reveal_layers;                    /* `layers=` and `from=` */
call_step name_marker_layer, name_marker_layers; /* `layer=`, or in the marker or list of them */
