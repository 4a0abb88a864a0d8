AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(CORE_CFLAGS) $(SERVER_CFLAGS) $(SYSTEMD_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra
ARFLAGS = cr
core_libs = libcore.a $(CORE_LIBS) -lm

# The recipe that turns a target's prerequisites into a C table of its name.
embed = $(AM_V_GEN)$(SHELL) $(srcdir)/deploy/embed $(basename $@) $^ > $@.tmp && mv $@.tmp $@

EXTRA_DIST = README.md deploy docs schema
CLEANFILES =
# configure's closing "rm -f core" trips over our folder of that name and leaves this file.
DISTCLEANFILES = confdefs.h

dist_bin_SCRIPTS = deploy/chunkmap-pull
man_MANS = deploy/chunkmap.1
# Side by side, so that the example's "$schema" still leads to the schema.
examplesdir = $(pkgdatadir)/examples
examples_DATA = deploy/chunkmap.example.json deploy/chunkmap.service deploy/chunkmap.sysusers \
	deploy/generator.mjs deploy/nginx.conf deploy/Caddyfile
luantidir = $(pkgdatadir)/luanti/chunkmap
luanti_DATA = deploy/luanti/chunkmap/init.lua deploy/luanti/chunkmap/changes.lua \
	deploy/luanti/chunkmap/players.lua deploy/luanti/chunkmap/mod.conf \
	deploy/luanti/chunkmap/settingtypes.txt
schemadir = $(pkgdatadir)/schema
schema_DATA = schema/config.schema.json

include core/local.mk
include server/viewer/local.mk
include server/local.mk
include tests/local.mk
include tests/fuzz/local.mk
