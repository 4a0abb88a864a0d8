libserver_a_SOURCES = \
	server/commands/backup.c \
	server/commands/check.c \
	server/commands/colors.c \
	server/commands/commands.h \
	server/commands/export.c \
	server/commands/export_site.c server/commands/export_site.h \
	server/commands/export_store.c server/commands/export_store.h \
	server/commands/import.c \
	server/commands/import_backups.c \
	server/commands/own_supply.c server/commands/own_supply.h \
	server/commands/serve.c \
	server/commands/site_branding.c server/commands/site_branding.h \
	server/config/choices.c server/config/choices.h \
	server/config/config_file.c server/config/config_file.h \
	server/config/diagnostics.c server/config/diagnostics.h \
	server/config/fields.c server/config/fields.h \
	server/config/generators.c server/config/generators.h \
	server/config/link_settings.c server/config/link_settings.h \
	server/config/options.c server/config/options.h \
	server/config/settings.c server/config/settings.h \
	server/daemon/allies.c server/daemon/allies.h \
	server/daemon/greeting.c server/daemon/greeting.h \
	server/daemon/keyring.c server/daemon/keyring.h \
	server/daemon/links.c server/daemon/links.h \
	server/daemon/players.c server/daemon/players.h \
	server/daemon/read_queues.c server/daemon/read_queues.h \
	server/daemon/scheduler.c server/daemon/scheduler.h \
	server/daemon/service.c server/daemon/service.h \
	server/daemon/service_update.c server/daemon/service_update.h \
	server/daemon/setup.c server/daemon/setup.h \
	server/daemon/sign_in_code.c server/daemon/sign_in_code.h \
	server/daemon/sign_ins.c server/daemon/sign_ins.h \
	server/daemon/systemd.c server/daemon/systemd.h \
	server/daemon/token.c server/daemon/token.h \
	server/daemon/updater.c server/daemon/updater.h \
	server/demo/blocks.c server/demo/blocks.h \
	server/demo/demo.c server/demo/demo.h \
	server/demo/explorers.c server/demo/explorers.h \
	server/demo/land.c server/demo/land.h \
	server/demo/landmarks.c \
	server/demo/landscape.c server/demo/landscape.h \
	server/demo/noise.c server/demo/noise.h \
	server/demo/towns.c server/demo/towns.h \
	server/events/burst.c server/events/burst.h \
	server/events/event.c server/events/event.h \
	server/events/journal.c server/events/journal.h \
	server/events/streams.c server/events/streams.h \
	server/games/connection.c server/games/connection.h \
	server/games/link.c server/games/link.h \
	server/games/luanti.c \
	server/games/protocol.h \
	server/games/rcon.c \
	server/games/rcon_console.c server/games/rcon_console.h \
	server/games/rcon_replies.c server/games/rcon_replies.h \
	server/games/rcon_roster.c server/games/rcon_roster.h \
	server/games/sighting.c server/games/sighting.h \
	server/games/telnet.c \
	server/games/telnet_lines.c server/games/telnet_lines.h \
	server/generator/generator.c server/generator/generator.h \
	server/generator/generators.c server/generator/generators.h \
	server/generator/order_queue.c server/generator/order_queue.h \
	server/generator/problems.c server/generator/problems.h \
	server/generator/template.c server/generator/template.h \
	server/generator/tile_png.c server/generator/tile_png.h \
	server/generator/tile_set.c server/generator/tile_set.h \
	server/generator/walks.c server/generator/walks.h \
	server/http/caller.c server/http/caller.h \
	server/http/capacity.c server/http/capacity.h \
	server/http/gzip.c server/http/gzip.h \
	server/http/holdings.c server/http/holdings.h \
	server/http/http.c server/http/http.h \
	server/http/linger.c server/http/linger.h \
	server/http/listener.c server/http/listener.h \
	server/http/loop.c server/http/loop.h \
	server/http/peers.c server/http/peers.h \
	server/http/request.c server/http/request.h \
	server/http/target.c server/http/target.h \
	server/maps/arrivals.c server/maps/arrivals.h \
	server/maps/branding/branding_body.c server/maps/branding/branding_body.h \
	server/maps/branding/page_head.c server/maps/branding/page_head.h \
	server/maps/branding/preview.c server/maps/branding/preview.h \
	server/maps/companions.c server/maps/companions.h \
	server/maps/describe.c server/maps/describe.h \
	server/maps/facts.c server/maps/facts.h \
	server/maps/floors.c server/maps/floors.h \
	server/maps/from_server.c server/maps/from_server.h \
	server/maps/generated_layers.c server/maps/generated_layers.h \
	server/maps/load.c server/maps/load.h \
	server/maps/servers/game_server.c server/maps/servers/game_server.h \
	server/maps/servers/minecraft.c server/maps/servers/minecraft.h \
	server/maps/servers/properties.c server/maps/servers/properties.h \
	server/maps/servers/seven_days.c server/maps/servers/seven_days.h \
	server/maps/source_plan.c server/maps/source_plan.h \
	server/maps/stored.c server/maps/stored.h \
	server/maps/traits.c server/maps/traits.h \
	server/routes/admin/backup.c \
	server/routes/admin/deletion.c server/routes/admin/deletion.h \
	server/routes/admin/maps.c \
	server/routes/admin/masks.c \
	server/routes/admin/metrics.c \
	server/routes/admin/moments.c \
	server/routes/admin/season_edits.c \
	server/routes/admin/seasons.c server/routes/admin/seasons.h \
	server/routes/admin/settings.c server/routes/admin/settings.h \
	server/routes/admin/tokens.c \
	server/routes/branding/brand_pictures.c \
	server/routes/dispatch/access.c server/routes/dispatch/access.h \
	server/routes/dispatch/batches.c server/routes/dispatch/batches.h \
	server/routes/dispatch/body_queue.c server/routes/dispatch/body_queue.h \
	server/routes/dispatch/call.c server/routes/dispatch/call.h \
	server/routes/dispatch/cors.c server/routes/dispatch/cors.h \
	server/routes/dispatch/dispatch.c server/routes/dispatch/dispatch.h \
	server/routes/dispatch/parameters.c server/routes/dispatch/parameters.h \
	server/routes/dispatch/past.c server/routes/dispatch/past.h \
	server/routes/dispatch/routes.c server/routes/dispatch/routes.h \
	server/routes/dispatch/traffic.c server/routes/dispatch/traffic.h \
	server/routes/info/events.c \
	server/routes/info/info.c \
	server/routes/info/openapi.c \
	server/routes/info/source_facts.c server/routes/info/source_facts.h \
	server/routes/info/viewer.c server/routes/info/viewer.h \
	server/routes/land/batch_body.c server/routes/land/batch_body.h \
	server/routes/land/changes.c \
	server/routes/land/chunks.c \
	server/routes/land/column.c \
	server/routes/land/erase.c \
	server/routes/land/generated_reveal.c server/routes/land/generated_reveal.h \
	server/routes/land/invalidate.c \
	server/routes/land/layers.c \
	server/routes/land/sweeps.c \
	server/routes/markers/game_position.c server/routes/markers/game_position.h \
	server/routes/markers/marker_deletion.c \
	server/routes/markers/marker_filter.c server/routes/markers/marker_filter.h \
	server/routes/markers/marker_list.c \
	server/routes/markers/markers.c \
	server/routes/markers/waypoints.c server/routes/markers/waypoints.h \
	server/routes/pictures/dashboard.c \
	server/routes/pictures/first_view.c \
	server/routes/pictures/generated.c server/routes/pictures/generated.h \
	server/routes/pictures/icons.c \
	server/routes/pictures/known_floors.c server/routes/pictures/known_floors.h \
	server/routes/pictures/pictures.c server/routes/pictures/pictures.h \
	server/routes/pictures/tile_batch.c server/routes/pictures/tile_batch.h \
	server/routes/pictures/view_markers.c server/routes/pictures/view_markers.h \
	server/routes/pictures/views.c \
	server/routes/pictures/xyz.c \
	server/routes/players/caller.c server/routes/players/caller.h \
	server/routes/players/choices.c \
	server/routes/players/forget.c server/routes/players/forget.h \
	server/routes/players/player_list.c \
	server/routes/players/players.c \
	server/routes/players/sign_in.c server/routes/players/sign_in.h
