# Each file is built into the binary and served as viewer/<its base name>.
viewer_files = \
	server/viewer/address.js \
	server/viewer/api.js \
	server/viewer/camera.js \
	server/viewer/canvas.js \
	server/viewer/changes.js \
	server/viewer/column-readout.js \
	server/viewer/compass.js \
	server/viewer/draft.js \
	server/viewer/drawers.css \
	server/viewer/drawers.js \
	server/viewer/editing-rights.js \
	server/viewer/event-stream.js \
	server/viewer/dates.js \
	server/viewer/drawers.css \
	server/viewer/drawers.js \
	server/viewer/floor-switch.js \
	server/viewer/floors.js \
	server/viewer/following.js \
	server/viewer/grid.js \
	server/viewer/icons.js \
	server/viewer/layers-drawer.js \
	server/viewer/layers.js \
	server/viewer/live.js \
	server/viewer/long-press.js \
	server/viewer/main.js \
	server/viewer/map-choice.js \
	server/viewer/marker-editor.js \
	server/viewer/marker-layout.js \
	server/viewer/marker-painter.js \
	server/viewer/marker-set.js \
	server/viewer/marker-style.js \
	server/viewer/messages.js \
	server/viewer/minimap-drawer.js \
	server/viewer/minimap.css \
	server/viewer/minimap.js \
	server/viewer/missing.html \
	server/viewer/opening.js \
	server/viewer/page.js \
	server/viewer/people.css \
	server/viewer/past.js \
	server/viewer/places-of-change.js \
	server/viewer/places.js \
	server/viewer/player-keys.js \
	server/viewer/player-list.js \
	server/viewer/preferences.js \
	server/viewer/roster.js \
	server/viewer/recent.js \
	server/viewer/search-drawer.js \
	server/viewer/session.js \
	server/viewer/share-drawer.js \
	server/viewer/sign-in.js \
	server/viewer/site.js \
	server/viewer/sprites.js \
	server/viewer/status.js \
	server/viewer/steering.js \
	server/viewer/storage.js \
	server/viewer/tile-cache.js \
	server/viewer/tile-painter.js \
	server/viewer/timeline-bar.js \
	server/viewer/timeline.css \
	server/viewer/timeline.js \
	server/viewer/token.js \
	server/viewer/view-address.js \
	server/viewer/view.js \
	server/viewer/viewer.css \
	server/viewer/world-map.js \
	server/viewer/world-markers.js \
	server/viewer/world.js
leaflet_files = $(LEAFLET_DIR)/leaflet.js $(LEAFLET_DIR)/leaflet.css
# package.json lets Node import the modules in tests.
EXTRA_DIST += $(viewer_files) server/viewer/index.html server/viewer/package.json

# The page loads one script and one style sheet, which spares it a round trip for each import.
bundle.js: $(viewer_files) $(leaflet_files)
	$(AM_V_GEN)echo 'import "$(abspath $(LEAFLET_DIR))/leaflet.js"; import "$(srcdir)/server/viewer/main.js";' | \
		$(ESBUILD) --bundle --minify --format=esm --target=es2022 --log-level=warning --outfile=$@

# The sheets follow each other as the page lists them.
bundle.css: server/viewer/index.html $(viewer_files) $(leaflet_files)
	$(AM_V_GEN)for name in $$(sed -n 's,.*"viewer/\(.*\.css\)".*,\1,p' $<); do \
		case $$name in leaflet.*) cat "$(LEAFLET_DIR)/$$name" ;; *) cat "$(srcdir)/server/viewer/$$name" ;; esac; \
	done | $(ESBUILD) --loader=css --minify --log-level=warning > $@.tmp && mv $@.tmp $@

index.html: server/viewer/index.html
	$(AM_V_GEN)sed 's,viewer/leaflet.css,viewer/bundle.css,; s,viewer/main.js,viewer/bundle.js,; t; /"viewer\//d' $< > $@

# The minimap's page is the same one, with the world map closed and no background.
minimap.html: index.html
	$(AM_V_GEN)sed 's/<html /<html class="overlay closed" /' $< > $@

viewer_built = bundle.js bundle.css index.html minimap.html
viewer_assets.c: $(viewer_files) $(viewer_built) $(leaflet_files) Makefile
	$(AM_V_GEN)$(embed) viewer_assets $(filter-out Makefile,$^) > $@.tmp && mv $@.tmp $@
CLEANFILES += $(viewer_built) viewer_assets.c
