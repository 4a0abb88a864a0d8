EXTRA_DIST += tests/bench

EXTRA_PROGRAMS = bench-png
bench_png_SOURCES = tests/bench/png.c
bench_png_LDADD = $(CORE_LIBS)
CLEANFILES += bench-png$(EXEEXT)

# make bench [SAVE=PATH]
.PHONY: bench
bench:
	@$(srcdir)/tests/bench/run $${SAVE:+"$$SAVE"}
