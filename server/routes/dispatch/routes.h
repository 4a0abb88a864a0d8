/* The route table alone says who may do what. Dispatch checks a route's `access` against the layers
 * that its `name_layers` finds, before its handler sees the call. */
#pragma once

#include "server/routes/dispatch/call.h"

enum access {
    ACCESS_ADMIN,   /* This is first, so that a route that forgets to say is closed. */
    ACCESS_MONITOR, /* The route counts every layer of every map, so the token must cover them. */
    ACCESS_GAME,    /* The route takes a game's token, or the admin's. */
    ACCESS_PLAYER,  /* The route concerns the player whose token it takes. */
    ACCESS_WRITE,   /* The route writes to the layers that it names. */
    /* The route reads those that it names, or else filters with access_shows(). */
    ACCESS_READ,
    ACCESS_OPEN, /* The route tells nothing of a layer without asking access_may_read(). */
};

enum body {
    BODY_NONE,
    BODY_JSON,
    BODY_OPTIONAL_JSON, /* no body counts as {} */
    BODY_CHUNKS
};

struct route {
    const char *method;
    const char *path; /* {...} stands for a segment. */
    call_step *handle;
    enum access access;
    call_step *name_layers;
    const char *parameters; /* A write takes only these, which have ", " between them. */
    enum body body;
    bool is_picture;      /* ".png" may follow the path. */
    bool shows_past;      /* The route takes `season=` and `at=`. */
    bool takes_waypoints; /* A player may write here too, within the rules of waypoints.h. */
    bool takes_csv;       /* The body may be markers as CSV instead of JSON. */
    bool is_for_self;     /* The player whom the path names may use it too. */
    bool is_open_in_demo; /* There the route stands in for a game, and does its own checks. */
    bool is_for_all_maps; /* A write to the route need not name a map. */
    bool is_essential;    /* The route answers even on a connection over the limit. */
    bool is_dashboard;    /* The route takes that API's token header, and refuses with 403 alone. */
    bool ignores_token;   /* The viewer must load, so that it can say that its link has expired. */
};

/* The table ends with a route that has no method. */
extern const struct route routes[];

static inline bool route_is_write(const struct route *route)
{
    return !text_equal(route->method, "GET");
}

call_step get_viewer, get_minimap_page, get_viewer_file, send_missing_map_page;
call_step get_tile, get_tile_batch, get_first_view, get_heights, get_shell, get_overview, get_view,
    get_cover, get_column;
call_step get_info, get_health, get_ready, get_openapi;
call_step get_chunk, put_chunk, post_chunks;
call_step delete_chunks, post_reveal, post_invalidate;
call_step put_content_key, get_content_keys, delete_content_key;
call_step post_season_undo, patch_content_key, post_rescan;
call_step patch_layer, delete_layer;
call_step get_masks, put_mask, delete_mask;
call_step get_moments, post_moment, patch_moment, delete_moment, get_changes;
call_step get_markers, get_marker, put_marker, patch_marker, delete_marker;
call_step post_markers, delete_markers;
call_step get_icon, get_events;
call_step get_admin_page, get_brand_picture, get_preview;
call_step get_backup, post_backup_ticket, get_backup_by_ticket;
call_step get_metrics;
call_step get_xyz_tile, get_tilejson;
call_step get_dashboard_tile, get_dashboard_map_info, get_dashboard_config;
call_step get_maps, put_map, delete_map, put_default_map;
call_step get_settings, patch_settings;
call_step post_token, get_tokens, patch_token, delete_token;
call_step get_players, put_player, post_players, patch_player, delete_player, delete_player_tokens;
call_step post_sign_in, post_sign_in_code, get_sign_in, delete_sign_in;

/* These serve as `name_layers`. The default is `world`, except for name_layers_if_given. */
call_step name_layers, name_layers_if_given;     /* These read `layers=`. */
call_step name_erased_layers;                    /* This does too, and allows patterns. */
call_step name_layer;                            /* This reads `layer=`. */
call_step name_captured_layer;                   /* This reads the path. */
call_step name_reveal_layers;                    /* This reads `layers=` and `from=`. */
call_step name_marker_layer, name_marker_layers; /* These read `layer=`, or the body's markers. */
