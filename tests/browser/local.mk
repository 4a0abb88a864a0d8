# Listed one by one, to keep node_modules out of the archive.
EXTRA_DIST += \
	tests/browser/address.test.js \
	tests/browser/black.test.js \
	tests/browser/clients.test.js \
	tests/browser/drawers.test.js \
	tests/browser/editor.test.js \
	tests/browser/eslint.config.js \
	tests/browser/firefox.test.js \
	tests/browser/first-visit.test.js \
	tests/browser/floors.test.js \
	tests/browser/frame-rate.js \
	tests/browser/generator.test.js \
	tests/browser/harness.js \
	tests/browser/input.test.js \
	tests/browser/install \
	tests/browser/lint \
	tests/browser/live.test.js \
	tests/browser/manners.test.js \
	tests/browser/maps.test.js \
	tests/browser/minimap.test.js \
	tests/browser/overlay.test.js \
	tests/browser/package-lock.json \
	tests/browser/package.json \
	tests/browser/places.test.js \
	tests/browser/players.js \
	tests/browser/sign-in.test.js \
	tests/browser/run \
	tests/browser/site.test.js \
	tests/browser/stories.js \
	tests/browser/tile-cache.test.js \
	tests/browser/timelapse.test.js \
	tests/browser/timeline.test.js \
	tests/browser/tsconfig.deploy.json \
	tests/browser/tsconfig.json \
	tests/browser/view.test.js \
	tests/browser/viewer.test.js \
	tests/view-vectors.json
