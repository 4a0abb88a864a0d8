# Each file is built into the binary and served as viewer/<its base name>.
viewer_files =
leaflet_files = $(LEAFLET_DIR)/leaflet.js $(LEAFLET_DIR)/leaflet.css
EXTRA_DIST += $(viewer_files)

viewer_assets.c: $(viewer_files) $(leaflet_files) Makefile
	$(AM_V_GEN)$(embed) viewer_assets $(filter-out Makefile,$^) > $@.tmp && mv $@.tmp $@
CLEANFILES += viewer_assets.c
