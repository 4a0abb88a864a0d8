EXTRA_DIST += tests/bench

EXTRA_PROGRAMS = bench-inflate bench-png
bench_inflate_SOURCES = tests/bench/inflate.c
bench_inflate_LDADD = $(CORE_LIBS)
bench_png_SOURCES = tests/bench/png.c
bench_png_LDADD = $(CORE_LIBS)
CLEANFILES += bench-inflate$(EXEEXT) bench-png$(EXEEXT)

# make bench [SAVE=PATH]
.PHONY: bench
bench:
	@$(srcdir)/tests/bench/run $${SAVE:+"$$SAVE"}
