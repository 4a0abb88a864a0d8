EXTRA_DIST += tests/run tests/includes tests/daemon/godot.gd tests/deploy tests/stores
include tests/bench/local.mk
include tests/browser/local.mk

test_cppflags = $(AM_CPPFLAGS) $(TEST_CFLAGS) -DSOURCE_FOLDER='"$(abs_top_srcdir)"'

if HAVE_TEST_LIBS
check_PROGRAMS = chunkmap-tests list-routes faulty-vfs.so
TESTS = chunkmap-tests
else
check-local:
	@echo 'The tests need Check, libcurl and zlib. Install them and configure again.' >&2; false
endif

list_routes_SOURCES = tests/list_routes.c
list_routes_LDADD = $(server_libs)
list_routes_DEPENDENCIES = libserver.a libcore.a

faulty_vfs_so_SOURCES = tests/support/faulty_vfs.c tests/support/disk_state.h
faulty_vfs_so_CFLAGS = $(AM_CFLAGS) -fPIC
faulty_vfs_so_LDFLAGS = -shared
faulty_vfs_so_LDADD = $(CORE_LIBS)

chunkmap_tests_CPPFLAGS = $(test_cppflags)
chunkmap_tests_LDADD = $(core_libs) $(TEST_LIBS)
chunkmap_tests_DEPENDENCIES = libcore.a list-routes$(EXEEXT) faulty-vfs.so$(EXEEXT)
chunkmap_tests_SOURCES = tests/main.c \
	tests/support/api.c \
	tests/support/api.h \
	tests/support/config.c \
	tests/support/config.h \
	tests/support/crowd.c \
	tests/support/crowd.h \
	tests/support/daemon.c \
	tests/support/daemon.h \
	tests/support/disk.c \
	tests/support/disk.h \
	tests/support/events.c \
	tests/support/events.h \
	tests/support/files.c \
	tests/support/files.h \
	tests/support/games.c \
	tests/support/games.h \
	tests/support/generator.c \
	tests/support/generator.h \
	tests/support/http.c \
	tests/support/jars.c tests/support/jars.h \
	tests/support/lossy_files.c tests/support/lossy_files.h \
	tests/support/http.h \
	tests/support/luanti.c \
	tests/support/luanti.h \
	tests/support/metrics.c \
	tests/support/metrics.h \
	tests/support/minecraft.c \
	tests/support/minecraft.h \
	tests/support/model.c \
	tests/support/nbt.c tests/support/nbt.h \
	tests/support/model.h \
	tests/support/pictures.c \
	tests/support/pictures.h \
	tests/support/players.c \
	tests/support/players.h \
	tests/support/png_files.c \
	tests/support/png_files.h \
	tests/support/process.c \
	tests/support/process.h \
	tests/support/rig.c \
	tests/support/rig.h \
	tests/support/saves.c \
	tests/support/saves.h \
	tests/support/sockets.c \
	tests/support/sockets.h \
	tests/support/stand_in.c \
	tests/support/stand_in.h \
	tests/support/stand_in_rcon.c \
	tests/support/stand_in_telnet.c \
	tests/support/stores.c \
	tests/support/stores.h \
	tests/support/test.c \
	tests/support/test.h \
	tests/support/threads.c \
	tests/support/threads.h \
	tests/support/usage.c \
	tests/support/usage.h \
	tests/core/atomic_file.c \
	tests/core/foreign_db.c \
	tests/core/geo.c \
	tests/core/history.c \
	tests/core/json.c \
	tests/core/markers.c \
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
	tests/daemon/access.c \
	tests/daemon/access_log.c \
	tests/daemon/backup.c \
	tests/daemon/chunks.c \
	tests/daemon/colors.c \
	tests/daemon/column.c \
	tests/daemon/command_line.c \
	tests/daemon/compression.c \
	tests/daemon/config.c \
	tests/daemon/config_schema.c \
	tests/daemon/connections.c \
	tests/daemon/content_keys.c \
	tests/daemon/crashes.c \
	tests/daemon/damage.c \
	tests/daemon/demo.c \
	tests/daemon/discovery.c \
	tests/daemon/docs.c \
	tests/daemon/events.c \
	tests/daemon/export.c \
	tests/daemon/export_site.c \
	tests/daemon/fair_reads.c \
	tests/daemon/fair_writes.c \
	tests/daemon/floors.c \
	tests/daemon/fog.c \
	tests/daemon/formats.c \
	tests/daemon/freshness.c \
	tests/daemon/generated_layers.c \
	tests/daemon/generator_requests.c \
	tests/daemon/generator_setup.c \
	tests/daemon/godot.c \
	tests/daemon/headers.c \
	tests/daemon/history.c \
	tests/daemon/http.c \
	tests/daemon/invalidate.c \
	tests/daemon/layers.c \
	tests/daemon/limits.c \
	tests/daemon/library_traps.c \
	tests/daemon/live_players.c \
	tests/daemon/link_rcon.c \
	tests/daemon/link_telnet.c \
	tests/daemon/links.c \
	tests/daemon/luanti.c \
	tests/daemon/manual.c \
	tests/daemon/maps.c \
	tests/daemon/marker_budgets.c \
	tests/daemon/marker_csv.c \
	tests/daemon/marker_deletion.c \
	tests/daemon/marker_queries.c \
	tests/daemon/markers.c \
	tests/daemon/metrics.c \
	tests/daemon/notify.c \
	tests/daemon/omissions.c \
	tests/daemon/openapi.c \
	tests/daemon/other_user.c \
	tests/daemon/overload.c \
	tests/daemon/minecraft.c \
	tests/daemon/minecraft_markers.c \
	tests/daemon/natural.c \
	tests/daemon/overview.c \
	tests/daemon/picture.c \
	tests/daemon/picture_formats.c \
	tests/daemon/player_copies.c \
	tests/daemon/players.c \
	tests/daemon/privacy.c \
	tests/daemon/pyramid.c \
	tests/daemon/real_minecraft.c \
	tests/daemon/real_saves.c \
	tests/daemon/reload.c \
	tests/daemon/saves.c \
	tests/daemon/scarcity.c \
	tests/daemon/seasons.c \
	tests/daemon/shutdown.c \
	tests/daemon/sign_in.c \
	tests/daemon/storage_faults.c \
	tests/daemon/viewer_support.c \
	tests/daemon/view_markers.c \
	tests/daemon/views.c \
	tests/daemon/stock_clients.c \
	tests/daemon/stored_text.c \
	tests/daemon/store_file.c \
	tests/daemon/table.c \
	tests/daemon/text.c \
	tests/daemon/tiles.c \
	tests/daemon/tokens.c \
	tests/daemon/walking.c \
	tests/daemon/watch.c \
	tests/daemon/waypoints.c \
	tests/daemon/wipe.c \
	tests/daemon/world_folder.c

# The whole suite, with its seeded tests at full size.
.PHONY: soak
soak:
	SOAK=1 $(MAKE) $(AM_MAKEFLAGS) check

# clang-tidy reads its flags from this file.
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' $(DEFS) $(test_cppflags) $(AM_CFLAGS) > $@
CLEANFILES += compile_flags.txt
