bin_PROGRAMS = chunkmap
chunkmap_SOURCES = server/main.c
chunkmap_LDADD = $(server_libs)
chunkmap_DEPENDENCIES = libserver.a libcore.a

# All but main(), so that tests can link to it too.
noinst_LIBRARIES += libserver.a
server_libs = libserver.a $(core_libs) $(SERVER_LIBS) $(SYSTEMD_LIBS)
nodist_libserver_a_SOURCES = openapi_assets.c viewer_assets.c
include server/files.mk

openapi_assets.c: schema/openapi.json
	$(embed)
CLEANFILES += openapi_assets.c
