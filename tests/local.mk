EXTRA_DIST += tests/run

# For clang-tidy.
print-c-flags:
	@echo $(DEFS) $(AM_CPPFLAGS) $(TEST_CFLAGS) $(AM_CFLAGS) | sed 's/-DPACKAGE_STRING="[^"]*"//'
.PHONY: print-c-flags
include tests/browser/local.mk
