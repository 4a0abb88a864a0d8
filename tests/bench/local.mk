EXTRA_DIST += tests/bench

EXTRA_PROGRAMS = bench-bedrock bench-inflate bench-microhttpd bench-png
bench_bedrock_SOURCES = tests/bench/bedrock.c
bench_bedrock_LDADD = $(core_libs)
bench_inflate_SOURCES = tests/bench/inflate.c
bench_inflate_LDADD = $(CORE_LIBS)
bench_microhttpd_SOURCES = tests/bench/microhttpd.c
bench_microhttpd_LDADD = $(SERVER_LIBS)
bench_png_SOURCES = tests/bench/png.c
bench_png_LDADD = $(CORE_LIBS)
CLEANFILES += bench-bedrock$(EXEEXT) bench-inflate$(EXEEXT) bench-microhttpd$(EXEEXT) bench-png$(EXEEXT)

# make bench [SAVE=PATH]
.PHONY: bench
bench:
	@$(srcdir)/tests/bench/run $${SAVE:+"$$SAVE"}
