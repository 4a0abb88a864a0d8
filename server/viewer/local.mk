EXTRA_DIST += server/viewer
viewer = $(srcdir)/server/viewer
viewer_scripts = $(wildcard $(viewer)/*.js $(viewer)/*/*.js)
viewer_sheets = $(wildcard $(viewer)/*.css $(viewer)/*/*.css)
bundle = $(AM_V_GEN)NODE_PATH=$(abspath $(LEAFLET_DIR)) $(ESBUILD) --bundle --minify --format=esm \
	--target=es2022 --log-level=warning --outfile=$@

# The page loads one script and one style sheet, which spares it a round trip for each import.
bundle.js: $(viewer_scripts)
	$(bundle) $(viewer)/bundle.js
bundle.css: $(viewer_sheets)
	$(bundle) '--external:images/*' $(viewer)/bundle.css

# The tilted view and its worker are loaded when someone tilts the map.
scene.js: $(viewer_scripts)
	$(bundle) --alias:three=$(abspath $(THREE_DIR))/three.module.js $(viewer)/scene/scene.js
mesher.js: $(viewer_scripts)
	$(bundle) $(viewer)/scene/mesher.js

# The admin page has a script and a sheet of its own, which visitors never load.
admin.js: $(viewer_scripts)
	$(bundle) $(viewer)/admin/bundle.js
admin.css: $(viewer_sheets)
	$(bundle) '--external:images/*' $(viewer)/admin/bundle.css

head.js: $(viewer_scripts)
	$(bundle) --format=iife $(viewer)/head.js
index.html: $(viewer)/index.html head.js
	$(AM_V_GEN)sed '/<script>/r head.js' $(viewer)/index.html > $@

# The minimap's page is the same one, with the world map closed and no background.
minimap.html: index.html
	$(AM_V_GEN)sed 's/<html /<html class="overlay closed" /' $< > $@

# Each file is built into the binary and served as viewer/<its base name>.
viewer_built = admin.js admin.css bundle.js bundle.css index.html mesher.js minimap.html scene.js
viewer_assets.c: $(viewer_built) $(viewer)/admin/admin.html \
		$(viewer)/missing.html $(viewer)/no-route.html $(viewer)/viewer.css \
		$(LEAFLET_DIR)/leaflet.js $(LEAFLET_DIR)/leaflet.css
	$(embed)
CLEANFILES += $(viewer_built) head.js viewer_assets.c
