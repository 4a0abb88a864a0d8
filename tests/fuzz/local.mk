# Each file in targets/ becomes a program. tests/fuzz/run builds them with the flags they need.
EXTRA_DIST += tests/fuzz/run tests/fuzz/targets
EXTRA_LIBRARIES = libfuzz.a
CLEANFILES += libfuzz.a fuzz-*

libfuzz_a_CPPFLAGS = $(test_cppflags)
libfuzz_a_SOURCES = \
	tests/fuzz/fuzz.c tests/fuzz/fuzz.h \
	tests/fuzz/sources.c \
	tests/support/bedrock.c \
	tests/support/files.c \
	tests/support/jars.c \
	tests/support/leveldb.c \
	tests/support/lossy_files.c \
	tests/support/luanti.c \
	tests/support/minecraft.c \
	tests/support/nbt.c \
	tests/support/pictures.c \
	tests/support/plugins.c \
	tests/support/png_files.c \
	tests/support/saves.c \
	tests/support/test.c

fuzz-%: $(srcdir)/tests/fuzz/targets/%.c libfuzz.a libserver.a libcore.a
	$(AM_V_CCLD)$(CC) $(DEFS) $(test_cppflags) $(AM_CFLAGS) $(CFLAGS) -fsanitize=fuzzer -o $@ $< \
		libfuzz.a $(server_libs) $(TEST_LIBS)

.PHONY: fuzz
fuzz:
	$(srcdir)/tests/fuzz/run
