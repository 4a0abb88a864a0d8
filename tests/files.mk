chunkmap_tests_SOURCES = \
	tests/core/atomic_file.c \
	tests/core/foreign_db.c \
	tests/core/geo.c \
	tests/core/history.c \
	tests/core/json.c \
	tests/core/leveldb.c \
	tests/core/markers.c \
	tests/core/outline.c \
	tests/core/page_codec.c \
	tests/core/parallel.c \
	tests/core/pixels.c \
	tests/core/png.c \
	tests/core/pool.c \
	tests/core/sync.c \
	tests/core/tiles.c \
	tests/core/view.c \
	tests/core/workers.c \
	tests/core/write_queue.c \
	tests/core/writer.c \
	tests/daemon/access/access.c \
	tests/daemon/access/defaults.c \
	tests/daemon/access/masks.c \
	tests/daemon/access/privacy.c \
	tests/daemon/access/tokens.c \
	tests/daemon/commands/backup.c \
	tests/daemon/commands/colors.c \
	tests/daemon/commands/command_line.c \
	tests/daemon/commands/demo.c \
	tests/daemon/commands/docs.c \
	tests/daemon/commands/export.c \
	tests/daemon/commands/export_site.c \
	tests/daemon/commands/manual.c \
	tests/daemon/config/branding.c \
	tests/daemon/config/config.c \
	tests/daemon/config/config_schema.c \
	tests/daemon/config/maps.c \
	tests/daemon/config/reload.c \
	tests/daemon/config/servers.c \
	tests/daemon/config/settings.c \
	tests/daemon/games/hiding.c \
	tests/daemon/games/link_rcon.c \
	tests/daemon/games/link_telnet.c \
	tests/daemon/games/links.c \
	tests/daemon/generators/generated_layers.c \
	tests/daemon/generators/generator_requests.c \
	tests/daemon/generators/generator_setup.c \
	tests/daemon/geometry/games.c \
	tests/daemon/geometry/pages.c \
	tests/daemon/geometry/shell.c \
	tests/daemon/http/compression.c \
	tests/daemon/http/connections.c \
	tests/daemon/http/events.c \
	tests/daemon/http/fair_reads.c \
	tests/daemon/http/fair_shares.c \
	tests/daemon/http/fair_writes.c \
	tests/daemon/http/headers.c \
	tests/daemon/http/http.c \
	tests/daemon/http/library_traps.c \
	tests/daemon/http/limits.c \
	tests/daemon/http/openapi.c \
	tests/daemon/http/overload.c \
	tests/daemon/http/text.c \
	tests/daemon/http/viewer_support.c \
	tests/daemon/land/chunks.c \
	tests/daemon/land/column.c \
	tests/daemon/land/invalidate.c \
	tests/daemon/land/layers.c \
	tests/daemon/land/pyramid.c \
	tests/daemon/markers/marker_budgets.c \
	tests/daemon/markers/marker_csv.c \
	tests/daemon/markers/marker_deletion.c \
	tests/daemon/markers/marker_queries.c \
	tests/daemon/markers/markers.c \
	tests/daemon/pictures/floors.c \
	tests/daemon/pictures/fog.c \
	tests/daemon/pictures/freshness.c \
	tests/daemon/pictures/godot.c \
	tests/daemon/pictures/overview.c \
	tests/daemon/pictures/stock_clients.c \
	tests/daemon/pictures/tile_batch.c \
	tests/daemon/pictures/tiles.c \
	tests/daemon/pictures/view_markers.c \
	tests/daemon/pictures/views.c \
	tests/daemon/players/discovery.c \
	tests/daemon/players/erasure.c \
	tests/daemon/players/knowledge.c \
	tests/daemon/players/live_players.c \
	tests/daemon/players/players.c \
	tests/daemon/players/sign_in.c \
	tests/daemon/players/teams.c \
	tests/daemon/players/walking.c \
	tests/daemon/players/waypoints.c \
	tests/daemon/service/access_log.c \
	tests/daemon/service/metrics.c \
	tests/daemon/service/notify.c \
	tests/daemon/service/other_user.c \
	tests/daemon/service/scarcity.c \
	tests/daemon/service/shutdown.c \
	tests/daemon/sources/archives.c \
	tests/daemon/sources/bedrock.c \
	tests/daemon/sources/claims.c \
	tests/daemon/sources/luanti.c \
	tests/daemon/sources/luanti_server.c \
	tests/daemon/sources/minecraft.c \
	tests/daemon/sources/minecraft_markers.c \
	tests/daemon/sources/modded.c \
	tests/daemon/sources/natural.c \
	tests/daemon/sources/omissions.c \
	tests/daemon/sources/picture.c \
	tests/daemon/sources/picture_formats.c \
	tests/daemon/sources/player_copies.c \
	tests/daemon/sources/real_bedrock.c \
	tests/daemon/sources/real_claims.c \
	tests/daemon/sources/real_minecraft.c \
	tests/daemon/sources/real_saves.c \
	tests/daemon/sources/saves.c \
	tests/daemon/sources/table.c \
	tests/daemon/sources/world_folder.c \
	tests/daemon/store/backup_download.c \
	tests/daemon/store/crashes.c \
	tests/daemon/store/damage.c \
	tests/daemon/store/formats.c \
	tests/daemon/store/history.c \
	tests/daemon/store/storage_faults.c \
	tests/daemon/store/store_file.c \
	tests/daemon/store/stored_text.c \
	tests/daemon/sync/content_keys.c \
	tests/daemon/sync/first_import.c \
	tests/daemon/sync/identity.c \
	tests/daemon/sync/player_files.c \
	tests/daemon/sync/seasons.c \
	tests/daemon/sync/upheavals.c \
	tests/daemon/sync/watch.c \
	tests/daemon/sync/wipe.c \
	tests/support/api.c tests/support/api.h \
	tests/support/config.c tests/support/config.h \
	tests/support/crowd.c tests/support/crowd.h \
	tests/support/daemon.c tests/support/daemon.h \
	tests/support/events.c tests/support/events.h \
	tests/support/files.c tests/support/files.h \
	tests/support/games/bedrock.c tests/support/games/bedrock.h \
	tests/support/games/game_worlds.c tests/support/games/game_worlds.h \
	tests/support/games/games.c tests/support/games/games.h \
	tests/support/games/generator.c tests/support/games/generator.h \
	tests/support/games/jars.c tests/support/games/jars.h \
	tests/support/games/leveldb.c tests/support/games/leveldb.h \
	tests/support/games/lossy_files.c tests/support/games/lossy_files.h \
	tests/support/games/luanti.c tests/support/games/luanti.h \
	tests/support/games/minecraft.c tests/support/games/minecraft.h \
	tests/support/games/nbt.c tests/support/games/nbt.h \
	tests/support/games/plugins.c tests/support/games/plugins.h \
	tests/support/games/png_files.c tests/support/games/png_files.h \
	tests/support/games/postgres.c tests/support/games/postgres.h \
	tests/support/games/saves.c tests/support/games/saves.h \
	tests/support/games/stand_in.c tests/support/games/stand_in.h \
	tests/support/games/stand_in_rcon.c \
	tests/support/games/stand_in_telnet.c \
	tests/support/geometry.c tests/support/geometry.h \
	tests/support/http.c tests/support/http.h \
	tests/support/metrics.c tests/support/metrics.h \
	tests/support/model.c tests/support/model.h \
	tests/support/pictures.c tests/support/pictures.h \
	tests/support/players.c tests/support/players.h \
	tests/support/process.c tests/support/process.h \
	tests/support/sockets.c tests/support/sockets.h \
	tests/support/store/disk.c tests/support/store/disk.h \
	tests/support/store/disk_state.h \
	tests/support/store/rig.c tests/support/store/rig.h \
	tests/support/store/stores.c tests/support/store/stores.h \
	tests/support/test.c tests/support/test.h \
	tests/support/threads.c tests/support/threads.h \
	tests/support/usage.c tests/support/usage.h \
	tests/main.c
