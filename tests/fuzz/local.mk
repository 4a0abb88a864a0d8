# Each file in targets/ becomes a program. tests/fuzz/run builds them with the flags they need.
EXTRA_DIST += tests/fuzz/run tests/fuzz/targets
EXTRA_LIBRARIES = libfuzz.a
CLEANFILES += libfuzz.a fuzz-*

libfuzz_a_CPPFLAGS = $(test_cppflags)
libfuzz_a_SOURCES = \
	tests/fuzz/fuzz.c tests/fuzz/fuzz.h \
	tests/fuzz/sources.c \
	tests/support/games/bedrock.c \
	tests/support/files.c \
	tests/support/games/jars.c \
	tests/support/games/leveldb.c \
	tests/support/games/lossy_files.c \
	tests/support/games/luanti.c \
	tests/support/games/minecraft.c \
	tests/support/games/nbt.c \
	tests/support/pictures.c \
	tests/support/games/plugins.c \
	tests/support/games/png_files.c \
	tests/support/games/saves.c \
	tests/support/test.c

fuzz-%: $(srcdir)/tests/fuzz/targets/%.c libfuzz.a libserver.a libcore.a
	$(AM_V_CCLD)$(CC) $(DEFS) $(test_cppflags) $(AM_CFLAGS) $(CFLAGS) -fsanitize=fuzzer -o $@ $< \
		libfuzz.a $(server_libs) $(TEST_LIBS)

.PHONY: fuzz
fuzz:
	$(srcdir)/tests/fuzz/run
