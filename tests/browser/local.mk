# All but node_modules.
EXTRA_DIST += tests/view-vectors.json \
	$(filter-out %/node_modules,$(wildcard $(srcdir)/tests/browser/*))
