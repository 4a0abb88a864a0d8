AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(CORE_CFLAGS) $(SERVER_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra
ARFLAGS = cr
core_libs = libcore.a $(CORE_LIBS) -lm

# Turns files into a C table: $(embed) TABLE FILE... > table.c
embed = $(SHELL) $(srcdir)/deploy/embed

EXTRA_DIST = README.md deploy docs schema
CLEANFILES =
# configure's closing "rm -f core" trips over our folder of that name and leaves this file.
DISTCLEANFILES = confdefs.h

include core/local.mk
include server/viewer/local.mk
include server/local.mk
include tests/local.mk
include tests/fuzz/local.mk
