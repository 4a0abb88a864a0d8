bin_PROGRAMS = chunkmap
chunkmap_SOURCES = server/main.c
chunkmap_LDADD = $(server_libs)
chunkmap_DEPENDENCIES = libserver.a libcore.a

# All but main(), so that tests can link to it too.
noinst_LIBRARIES += libserver.a
server_libs = libserver.a $(core_libs) $(SERVER_LIBS) $(SYSTEMD_LIBS)
nodist_libserver_a_SOURCES = openapi_assets.c viewer_assets.c
libserver_a_SOURCES = \
	server/commands/backup.c \
	server/commands/check.c \
	server/commands/colors.c \
	server/commands/commands.h \
	server/commands/export.c \
	server/commands/export_site.c server/commands/export_site.h \
	server/commands/export_store.c server/commands/export_store.h \
	server/commands/import.c \
	server/commands/own_supply.c server/commands/own_supply.h \
	server/commands/serve.c \
	server/config/config_file.c server/config/config_file.h \
	server/config/diagnostics.c server/config/diagnostics.h \
	server/config/fields.c server/config/fields.h \
	server/config/generators.c server/config/generators.h \
	server/config/link_settings.c server/config/link_settings.h \
	server/config/load.c server/config/load.h \
	server/config/options.c server/config/options.h \
	server/config/settings.c server/config/settings.h \
	server/config/source_plan.c server/config/source_plan.h \
	server/daemon/allies.c server/daemon/allies.h \
	server/daemon/generators.c server/daemon/generators.h \
	server/daemon/greeting.c server/daemon/greeting.h \
	server/daemon/keyring.c server/daemon/keyring.h \
	server/daemon/links.c server/daemon/links.h \
	server/daemon/players.c server/daemon/players.h \
	server/daemon/read_queues.c server/daemon/read_queues.h \
	server/daemon/reload.c server/daemon/reload.h \
	server/daemon/scheduler.c server/daemon/scheduler.h \
	server/daemon/setup.c server/daemon/setup.h \
	server/daemon/sign_in_code.c server/daemon/sign_in_code.h \
	server/daemon/sign_ins.c server/daemon/sign_ins.h \
	server/daemon/site.c server/daemon/site.h \
	server/daemon/site_update.c server/daemon/site_update.h \
	server/daemon/systemd.c server/daemon/systemd.h \
	server/daemon/token.c server/daemon/token.h \
	server/demo/demo.c server/demo/demo.h \
	server/demo/explorers.c server/demo/explorers.h \
	server/demo/land.c server/demo/land.h \
	server/demo/landmarks.c \
	server/demo/noise.c server/demo/noise.h \
	server/demo/landscape.c server/demo/landscape.h \
	server/demo/towns.c server/demo/towns.h \
	server/events/burst.c server/events/burst.h \
	server/events/event.c server/events/event.h \
	server/events/journal.c server/events/journal.h \
	server/events/streams.c server/events/streams.h \
	server/generator/generator.c server/generator/generator.h \
	server/generator/problems.c server/generator/problems.h \
	server/generator/template.c server/generator/template.h \
	server/generator/walks.c server/generator/walks.h \
	server/http/gzip.c server/http/gzip.h \
	server/games/connection.c server/games/connection.h \
	server/games/link.c server/games/link.h \
	server/games/luanti.c \
	server/games/protocol.h \
	server/games/rcon.c \
	server/games/rcon_replies.c server/games/rcon_replies.h \
	server/games/sighting.c server/games/sighting.h \
	server/games/telnet.c \
	server/games/telnet_lines.c server/games/telnet_lines.h \
	server/http/http.c server/http/http.h \
	server/http/linger.c server/http/linger.h \
	server/http/listener.c server/http/listener.h \
	server/http/loop.c server/http/loop.h \
	server/http/peers.c server/http/peers.h \
	server/http/request.c server/http/request.h \
	server/http/target.c server/http/target.h \
	server/routes/access.c server/routes/access.h \
	server/routes/batch_body.c server/routes/batch_body.h \
	server/routes/body_queue.c server/routes/body_queue.h \
	server/routes/call.c server/routes/call.h \
	server/routes/changes.c \
	server/routes/chunks.c \
	server/routes/cors.c server/routes/cors.h \
	server/routes/column.c \
	server/routes/dashboard.c \
	server/routes/deletion.c server/routes/deletion.h \
	server/routes/dispatch.c server/routes/dispatch.h \
	server/routes/events.c \
	server/routes/facts.c server/routes/facts.h \
	server/routes/icons.c server/routes/icons.h \
	server/routes/facts.c \
	server/routes/floors.c server/routes/floors.h \
	server/routes/generated.c server/routes/generated.h \
	server/routes/icons.c \
	server/routes/invalidate.c \
	server/routes/layers.c server/routes/layers.h \
	server/routes/maps.c \
	server/routes/marker_deletion.c \
	server/routes/marker_filter.c server/routes/marker_filter.h \
	server/routes/marker_list.c \
	server/routes/markers.c \
	server/routes/metrics.c \
	server/routes/moments.c \
	server/routes/openapi.c \
	server/routes/parameters.c server/routes/parameters.h \
	server/routes/past.c server/routes/past.h \
	server/routes/pictures.c server/routes/pictures.h \
	server/routes/player_list.c \
	server/routes/players.c \
	server/routes/routes.c server/routes/routes.h \
	server/routes/sign_in.c server/routes/sign_in.h \
	server/routes/sweeps.c \
	server/routes/tokens.c \
	server/routes/traffic.c server/routes/traffic.h \
	server/routes/viewer.c \
	server/routes/view_markers.c server/routes/view_markers.h \
	server/routes/views.c \
	server/routes/waypoints.c server/routes/waypoints.h \
	server/routes/worlds.c \
	server/routes/xyz.c

openapi_assets.c: schema/openapi.json
	$(AM_V_GEN)$(embed) openapi_assets $< > $@.tmp && mv $@.tmp $@
CLEANFILES += openapi_assets.c
