#include "server/routes/dispatch/routes.h"

/* Rows leave out the fields that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define READS(namer) .access = ACCESS_READ, .name_layers = (namer)
#define WRITES(namer) .access = ACCESS_WRITE, .name_layers = (namer)
#define PAST .shows_past = true
#define OPEN .access = ACCESS_OPEN
#define GAME .access = ACCESS_GAME
#define ADMIN .access = ACCESS_ADMIN

/* clang-format off */
const struct route routes[] = {
    {"GET", "/tiles/{level}/{x}/{y}", get_tile, READS(name_layers), .is_picture = true, .is_essential = true, PAST},
    {"GET", "/tiles/first-view", get_first_view, OPEN},
    {"GET", "/tiles/{level}", get_tile_batch, READS(name_layers), PAST},
    {"GET", "/heights/{level}/{x}/{y}", get_heights, READS(name_layers), .is_picture = true, .is_essential = true, PAST},
    {"GET", "/shell/{x}/{y}", get_shell, READS(name_layers), .is_essential = true, PAST},
    {"GET", "/overview", get_overview, READS(name_layers), .is_picture = true, PAST},
    {"GET", "/view", get_view, READS(name_layers), .is_picture = true, PAST},
    {"GET", "/cover", get_cover, READS(NULL), PAST},
    {"GET", "/column", get_column, READS(name_layers), PAST},

    {"GET", "/", get_viewer, OPEN, .ignores_token = true},
    {"GET", "/minimap", get_minimap_page, OPEN, .ignores_token = true},
    {"GET", "/admin", get_admin_page, OPEN, .ignores_token = true},
    {"GET", "/logo.png", get_brand_picture, OPEN, .ignores_token = true},
    {"GET", "/favicon.png", get_brand_picture, OPEN, .ignores_token = true},
    {"GET", "/preview.png", get_preview, OPEN, .ignores_token = true},
    {"GET", "/viewer/{file}", get_viewer_file, OPEN, .ignores_token = true},
    {"GET", "/info", get_info, OPEN, PAST},
    {"GET", "/events", get_events, READS(name_layers_if_given)},
    {"GET", "/health", get_health, OPEN, .is_essential = true},
    {"GET", "/ready", get_ready, OPEN},
    {"GET", "/openapi.json", get_openapi, OPEN, .ignores_token = true},

    {"GET", "/chunks/{x}/{y}", get_chunk, READS(name_layer), PAST},
    {"PUT", "/chunks/{x}/{y}", put_chunk, WRITES(name_layers), "layers, format, content_key", BODY_CHUNKS},
    {"POST", "/chunks", post_chunks, WRITES(name_layers), "layers, format, content_key", BODY_CHUNKS},
    {"DELETE", "/chunks", delete_chunks, WRITES(name_erased_layers), "layers, area, history, dry_run, content_key"},
    {"POST", "/reveal", post_reveal, WRITES(name_reveal_layers), "layers, from, area, overwrite, content_key"},
    {"POST", "/invalidate", post_invalidate, WRITES(name_layers), "layers, area, content_key"},
    {"POST", "/rescan", post_rescan, ADMIN, .parameters = "content_key"},

    {"GET", "/markers", get_markers, READS(name_layers_if_given), PAST},
    {"POST", "/markers", post_markers, WRITES(name_marker_layers), "layer, content_key", BODY_JSON, .takes_waypoints = true, .takes_csv = true},
    {"DELETE", "/markers", delete_markers, WRITES(name_layers), "layers, area, group, target, q, live, content_key"},
    {"GET", "/markers/{id}", get_marker, READS(NULL), PAST},
    {"PUT", "/markers/{id}", put_marker, WRITES(name_marker_layer), "layer, content_key", BODY_JSON, .takes_waypoints = true},
    {"PATCH", "/markers/{id}", patch_marker, WRITES(name_marker_layer), "layer, content_key", BODY_JSON, .takes_waypoints = true},
    {"DELETE", "/markers/{id}", delete_marker, WRITES(name_layer), "layer, content_key", .takes_waypoints = true},
    {"GET", "/icons/{name}", get_icon, READS(NULL), .is_picture = true},

    {"PUT", "/content-key", put_content_key, ADMIN, .parameters = "content_key", BODY_JSON},
    {"GET", "/content-keys", get_content_keys, ADMIN},
    {"POST", "/content-keys/undo", post_season_undo, ADMIN, .parameters = "content_key"},
    {"PATCH", "/content-keys/{key}", patch_content_key, ADMIN, .parameters = "content_key", BODY_JSON},
    {"DELETE", "/content-keys/{key}", delete_content_key, ADMIN, .parameters = "content_key"},

    {"PATCH", "/layers/{name}", patch_layer, WRITES(name_captured_layer), "content_key", BODY_JSON},
    {"DELETE", "/layers/{name}", delete_layer, WRITES(name_captured_layer), "content_key"},

    {"GET", "/masks", get_masks, ADMIN, PAST},
    {"PUT", "/masks/{id}", put_mask, ADMIN, .parameters = "season, content_key", BODY_JSON},
    {"DELETE", "/masks/{id}", delete_mask, ADMIN, .parameters = "season, content_key"},

    {"GET", "/moments", get_moments, READS(NULL), PAST},
    {"POST", "/moments", post_moment, ADMIN, .parameters = "content_key", BODY_OPTIONAL_JSON},
    {"PATCH", "/moments/{id}", patch_moment, ADMIN, .parameters = "season, content_key", BODY_JSON},
    {"DELETE", "/moments/{id}", delete_moment, ADMIN, .parameters = "season, content_key"},
    {"GET", "/changes", get_changes, READS(name_layers), PAST},

    {"GET", "/players", get_players, READS(NULL)},
    {"POST", "/players", post_players, GAME, .body = BODY_JSON},
    {"PUT", "/players/{id}", put_player, GAME, .body = BODY_JSON},
    {"PATCH", "/players/{id}", patch_player, GAME, .body = BODY_JSON, .is_for_self = true, .is_for_all_maps = true},
    {"DELETE", "/players/{id}", delete_player, GAME, .parameters = "forget, dry_run"},
    {"DELETE", "/players/{id}/tokens", delete_player_tokens, GAME},
    {"POST", "/sign-in", post_sign_in, OPEN, .is_for_all_maps = true, .ignores_token = true},
    {"POST", "/sign-in/{code}", post_sign_in_code, GAME, .body = BODY_JSON, .is_open_in_demo = true, .is_for_all_maps = true},
    {"GET", "/sign-in", get_sign_in, OPEN, .ignores_token = true},
    {"DELETE", "/sign-in", delete_sign_in, .access = ACCESS_PLAYER, .parameters = "everywhere", .is_for_all_maps = true},

    {"GET", "/maps", get_maps, OPEN},
    {"PUT", "/maps/{id}", put_map, ADMIN, .body = BODY_OPTIONAL_JSON, .is_for_all_maps = true},
    {"DELETE", "/maps/{id}", delete_map, ADMIN, .is_for_all_maps = true},
    {"GET", "/settings", get_settings, ADMIN},
    {"PATCH", "/settings", patch_settings, ADMIN, .body = BODY_JSON},
    {"PUT", "/default-map", put_default_map, ADMIN, .body = BODY_JSON, .is_for_all_maps = true},
    {"POST", "/tokens", post_token, GAME, .body = BODY_JSON, .is_for_all_maps = true},
    {"GET", "/tokens", get_tokens, ADMIN},
    {"PATCH", "/tokens/{id}", patch_token, ADMIN, .body = BODY_JSON, .is_for_all_maps = true},
    {"DELETE", "/tokens/{id}", delete_token, ADMIN, .is_for_all_maps = true},

    {"GET", "/backup", get_backup, ADMIN},
    {"POST", "/backup", post_backup_ticket, ADMIN, .is_for_all_maps = true},
    {"GET", "/backup/{ticket}", get_backup_by_ticket, OPEN, .ignores_token = true},
    {"GET", "/metrics", get_metrics, .access = ACCESS_MONITOR, .is_essential = true},

    {"GET", "/xyz/{z}/{x}/{y}", get_xyz_tile, READS(name_layers), .is_picture = true, .is_essential = true, PAST},
    {"GET", "/tilejson.json", get_tilejson, READS(name_layers), PAST},
    {"GET", "/map/{z}/{x}/{y}", get_dashboard_tile, READS(name_layers), .is_picture = true, .is_dashboard = true, PAST},
    {"GET", "/map/mapinfo.json", get_dashboard_map_info, READS(name_layers), .is_dashboard = true, PAST},
    {"GET", "/api/map/config", get_dashboard_config, READS(name_layers), .is_dashboard = true, PAST},
    {0},
};
/* clang-format on */
