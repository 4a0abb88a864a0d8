EXTRA_DIST += tests/run tests/includes tests/daemon/pictures/godot.gd tests/deploy tests/stores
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

faulty_vfs_so_SOURCES = tests/support/store/faulty_vfs.c tests/support/store/disk_state.h
faulty_vfs_so_CFLAGS = $(AM_CFLAGS) -fPIC
faulty_vfs_so_LDFLAGS = -shared
faulty_vfs_so_LDADD = $(CORE_LIBS)

chunkmap_tests_CPPFLAGS = $(test_cppflags)
chunkmap_tests_LDADD = $(core_libs) $(TEST_LIBS)
chunkmap_tests_DEPENDENCIES = libcore.a list-routes$(EXEEXT) faulty-vfs.so$(EXEEXT)
include tests/files.mk

# The whole suite, with its seeded tests at full size.
.PHONY: soak
soak:
	SOAK=1 $(MAKE) $(AM_MAKEFLAGS) check

# clang-tidy reads its flags from this file.
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' $(DEFS) $(test_cppflags) $(AM_CFLAGS) > $@
CLEANFILES += compile_flags.txt
