libcore_a_SOURCES = \
	core/base/asset.h \
	core/base/atomic_file.c core/base/atomic_file.h \
	core/base/calendar.c core/base/calendar.h \
	core/base/clock.h \
	core/base/db.c core/base/db.h \
	core/base/etag.c core/base/etag.h \
	core/base/fault.c core/base/fault.h \
	core/base/file.c core/base/file.h \
	core/base/hash_table.h \
	core/base/html.c core/base/html.h \
	core/base/json.c core/base/json.h \
	core/base/log.c core/base/log.h \
	core/base/memory.c core/base/memory.h \
	core/base/parallel.c core/base/parallel.h \
	core/base/priority.c core/base/priority.h \
	core/base/text.c core/base/text.h \
	core/base/thread.c core/base/thread.h \
	core/base/wide.h \
	core/base/xml.c core/base/xml.h \
	core/base/yaml.c core/base/yaml.h \
	core/export/apng.c core/export/apng.h \
	core/export/export.c core/export/export.h \
	core/export/folder.c \
	core/export/mbtiles.c \
	core/export/png.c \
	core/export/site_files.c core/export/site_files.h \
	core/export/site_tiles.c core/export/site_tiles.h \
	core/export/tilejson.c core/export/tilejson.h \
	core/export/timelapse.c \
	core/geo/extent_json.c core/geo/extent_json.h \
	core/geo/geo.c core/geo/geo.h \
	core/geo/masking.c core/geo/masking.h \
	core/geo/view.c core/geo/view.h \
	core/geo/xyz.c core/geo/xyz.h \
	core/image/fog.c core/image/fog.h \
	core/image/geometry.c core/image/geometry.h \
	core/image/image.c core/image/image.h \
	core/image/palette.c core/image/palette.h \
	core/image/pixel.c core/image/pixel.h \
	core/image/png_encoder.c core/image/png_encoder.h \
	core/image/png_reader.c core/image/png_reader.h \
	core/image/reduce.c core/image/reduce.h \
	core/layer/floor.h \
	core/layer/identity.c core/layer/identity.h \
	core/layer/name.c core/layer/name.h \
	core/layer/player.c core/layer/player.h \
	core/marker/geojson.c core/marker/geojson.h \
	core/marker/marker.c core/marker/marker.h \
	core/marker/marker_csv.c core/marker/marker_csv.h \
	core/marker/marker_layout.c core/marker/marker_layout.h \
	core/marker/marker_style.c core/marker/marker_style.h \
	core/marker/masked_marker.c core/marker/masked_marker.h \
	core/marker/shape.c core/marker/shape.h \
	core/minimap/icon_folder.c core/minimap/icon_folder.h \
	core/minimap/marker_painter.c core/minimap/marker_painter.h \
	core/minimap/marker_shapes.c core/minimap/marker_shapes.h \
	core/minimap/minimap.c core/minimap/minimap.h \
	core/minimap/svg_path.c core/minimap/svg_path.h \
	core/players/alliances.c core/players/alliances.h \
	core/players/announcement.c core/players/announcement.h \
	core/players/anonymity.c core/players/anonymity.h \
	core/players/discovery.c core/players/discovery.h \
	core/players/erasure.c core/players/erasure.h \
	core/players/exploration.c core/players/exploration.h \
	core/players/forgetting.c core/players/forgetting.h \
	core/players/game_files.c core/players/game_files.h \
	core/players/listing.c core/players/listing.h \
	core/players/memories.c core/players/memories.h \
	core/players/ownership.c core/players/ownership.h \
	core/players/players.c core/players/players.h \
	core/players/presence.c core/players/presence.h \
	core/players/rules.c core/players/rules.h \
	core/players/sharing.c core/players/sharing.h \
	core/players/sightings.c core/players/sightings.h \
	core/players/sights.c core/players/sights.h \
	core/players/witnesses.c core/players/witnesses.h \
	core/source/7dtd/copies.c core/source/7dtd/copies.h \
	core/source/7dtd/explored.h \
	core/source/7dtd/identity.c core/source/7dtd/identity.h \
	core/source/7dtd/lakes.c core/source/7dtd/lakes.h \
	core/source/7dtd/map_file.c \
	core/source/7dtd/overlays.c \
	core/source/7dtd/places.c core/source/7dtd/places.h \
	core/source/7dtd/players.c core/source/7dtd/players.h \
	core/source/7dtd/prefab_name.c core/source/7dtd/prefab_name.h \
	core/source/7dtd/prefabs.c \
	core/source/7dtd/preview.c \
	core/source/7dtd/raster.c core/source/7dtd/raster.h \
	core/source/7dtd/region_file.c \
	core/source/7dtd/relief.c core/source/7dtd/relief.h \
	core/source/7dtd/save.c core/source/7dtd/save.h \
	core/source/7dtd/terrain.c core/source/7dtd/terrain.h \
	core/source/7dtd/world.c core/source/7dtd/world.h \
	core/source/backups/archive.c core/source/backups/archive.h \
	core/source/backups/archive_reader.c core/source/backups/archive_reader.h \
	core/source/backups/backups.c core/source/backups/backups.h \
	core/source/bedrock/band.c core/source/bedrock/band.h \
	core/source/bedrock/bedrock_stack.c core/source/bedrock/bedrock_stack.h \
	core/source/bedrock/biomes.c core/source/bedrock/biomes.h \
	core/source/bedrock/block_entities.c core/source/bedrock/block_entities.h \
	core/source/bedrock/drawn_chunks.c core/source/bedrock/drawn_chunks.h \
	core/source/bedrock/layer.c core/source/bedrock/layer.h \
	core/source/bedrock/level.c core/source/bedrock/level.h \
	core/source/bedrock/little_nbt.c core/source/bedrock/little_nbt.h \
	core/source/bedrock/names.c core/source/bedrock/names.h \
	core/source/bedrock/players.c core/source/bedrock/players.h \
	core/source/bedrock/saved_chunk.c core/source/bedrock/saved_chunk.h \
	core/source/bedrock/sections.c core/source/bedrock/sections.h \
	core/source/bedrock/strip.c core/source/bedrock/strip.h \
	core/source/bedrock/tracker.c core/source/bedrock/tracker.h \
	core/source/bedrock/world.c core/source/bedrock/world.h \
	core/source/blocks/bodies.c core/source/blocks/bodies.h \
	core/source/blocks/classic.c core/source/blocks/classic.h \
	core/source/blocks/clefts.c core/source/blocks/clefts.h \
	core/source/blocks/dimension.c core/source/blocks/dimension.h \
	core/source/blocks/places.c core/source/blocks/places.h \
	core/source/blocks/probe.c core/source/blocks/probe.h \
	core/source/blocks/roof.c core/source/blocks/roof.h \
	core/source/blocks/rules.c core/source/blocks/rules.h \
	core/source/blocks/scan.c \
	core/source/blocks/section.c core/source/blocks/section.h \
	core/source/blocks/shell.c core/source/blocks/shell.h \
	core/source/blocks/stack.c core/source/blocks/stack.h \
	core/source/blocks/traits.c \
	core/source/blocks/volume.c core/source/blocks/volume.h \
	core/source/claims/areas.c \
	core/source/claims/claim.c core/source/claims/claim.h \
	core/source/claims/claim_markers.c core/source/claims/claim_markers.h \
	core/source/claims/claim_shapes.c core/source/claims/claim_shapes.h \
	core/source/claims/claims.c core/source/claims/claims.h \
	core/source/claims/dynmap.c \
	core/source/claims/essentials.c \
	core/source/claims/file_cache.c core/source/claims/file_cache.h \
	core/source/claims/format.c core/source/claims/format.h \
	core/source/claims/ftb_chunks.c \
	core/source/claims/griefprevention.c \
	core/source/claims/notations.c core/source/claims/notations.h \
	core/source/claims/open_parties.c \
	core/source/claims/outline.c core/source/claims/outline.h \
	core/source/claims/people.c core/source/claims/people.h \
	core/source/claims/towny.c \
	core/source/claims/world_names.c core/source/claims/world_names.h \
	core/source/claims/worldguard.c \
	core/source/colors.c core/source/colors.h \
	core/source/drawing.c core/source/drawing.h \
	core/source/dry_run.c core/source/dry_run.h \
	core/source/foreign_db.c core/source/foreign_db.h \
	core/source/kinds.c core/source/kinds.h \
	core/source/leveldb/changes.c \
	core/source/leveldb/cursor.c core/source/leveldb/cursor.h \
	core/source/leveldb/manifest.c core/source/leveldb/manifest.h \
	core/source/leveldb/records.c core/source/leveldb/records.h \
	core/source/leveldb/slice.h \
	core/source/leveldb/snapshot.c core/source/leveldb/snapshot.h \
	core/source/leveldb/table.c core/source/leveldb/table.h \
	core/source/luanti/band.c core/source/luanti/band.h \
	core/source/luanti/block.c core/source/luanti/block.h \
	core/source/luanti/block_finder.c core/source/luanti/block_finder.h \
	core/source/luanti/fingerprints.c core/source/luanti/fingerprints.h \
	core/source/luanti/identity.c core/source/luanti/identity.h \
	core/source/luanti/map_db.c core/source/luanti/map_db.h \
	core/source/luanti/markers.c core/source/luanti/markers.h \
	core/source/luanti/mineclone.c core/source/luanti/mineclone.h \
	core/source/luanti/postgres.c core/source/luanti/postgres.h \
	core/source/luanti/postgres_map.c core/source/luanti/postgres_map.h \
	core/source/luanti/settings.c core/source/luanti/settings.h \
	core/source/luanti/signs.c core/source/luanti/signs.h \
	core/source/luanti/turns.c core/source/luanti/turns.h \
	core/source/luanti/world.c core/source/luanti/world.h \
	core/source/minecraft/anvil.c core/source/minecraft/anvil.h \
	core/source/minecraft/appearance.c core/source/minecraft/appearance.h \
	core/source/minecraft/biome_tints.c core/source/minecraft/biome_tints.h \
	core/source/minecraft/biomes.c core/source/minecraft/biomes.h \
	core/source/minecraft/chunk_stack.c core/source/minecraft/chunk_stack.h \
	core/source/minecraft/column.c core/source/minecraft/column.h \
	core/source/minecraft/folders.c core/source/minecraft/folders.h \
	core/source/minecraft/forge.c core/source/minecraft/forge.h \
	core/source/minecraft/identity.c core/source/minecraft/identity.h \
	core/source/minecraft/indices.c core/source/minecraft/indices.h \
	core/source/minecraft/legacy.c core/source/minecraft/legacy.h \
	core/source/minecraft/markers/landmarks.c core/source/minecraft/markers/landmarks.h \
	core/source/minecraft/markers/marking.c core/source/minecraft/markers/marking.h \
	core/source/minecraft/markers/players.c core/source/minecraft/markers/players.h \
	core/source/minecraft/markers/signs.c core/source/minecraft/markers/signs.h \
	core/source/minecraft/markers/text_component.c core/source/minecraft/markers/text_component.h \
	core/source/minecraft/nbt.c core/source/minecraft/nbt.h \
	core/source/minecraft/nbt_value.c core/source/minecraft/nbt_value.h \
	core/source/minecraft/packs.c core/source/minecraft/packs.h \
	core/source/minecraft/region.c core/source/minecraft/region.h \
	core/source/minecraft/sections.c core/source/minecraft/sections.h \
	core/source/minecraft/world.c core/source/minecraft/world.h \
	core/source/natural/blend.c core/source/natural/blend.h \
	core/source/natural/forms.c core/source/natural/forms.h \
	core/source/natural/light.c core/source/natural/light.h \
	core/source/natural/materials.c core/source/natural/materials.h \
	core/source/natural/paint.c core/source/natural/paint.h \
	core/source/natural/terrain.c core/source/natural/terrain.h \
	core/source/natural/words.c core/source/natural/words.h \
	core/source/option.c core/source/option.h \
	core/source/patch.c \
	core/source/permissions.c core/source/permissions.h \
	core/source/picture/format.h \
	core/source/picture/jpeg.c \
	core/source/picture/picture_file.c core/source/picture/picture_file.h \
	core/source/picture/picture_source.c core/source/picture/picture_source.h \
	core/source/picture/webp.c \
	core/source/read_only_vfs.c core/source/read_only_vfs.h \
	core/source/region_name.c core/source/region_name.h \
	core/source/source.c core/source/source.h \
	core/source/sqlite/sqlite_source.c core/source/sqlite/sqlite_source.h \
	core/source/strips.c core/source/strips.h \
	core/source/textures/gather.c core/source/textures/gather.h \
	core/source/textures/jars.c core/source/textures/jars.h \
	core/source/textures/lua_nodes.c core/source/textures/lua_nodes.h \
	core/source/textures/models.c core/source/textures/models.h \
	core/source/textures/swatches.c core/source/textures/swatches.h \
	core/source/tints.h \
	core/store/backup.c core/store/backup.h \
	core/store/branding.c core/store/branding.h \
	core/store/catalog.c core/store/catalog.h \
	core/store/change.h \
	core/store/check/check.c core/store/check/check.h \
	core/store/check/layer_check.c core/store/check/layer_check.h \
	core/store/check/report.c core/store/check/report.h \
	core/store/columns.h \
	core/store/deferred_syncs.h \
	core/store/geometry/codec.c core/store/geometry/codec.h \
	core/store/geometry/page_geometry.c core/store/geometry/page_geometry.h \
	core/store/geometry/reading.c core/store/geometry/reading.h \
	core/store/geometry/shell_codec.c core/store/geometry/shell_codec.h \
	core/store/geometry/streams.c core/store/geometry/streams.h \
	core/store/history/difference.c core/store/history/difference.h \
	core/store/history/moments.c core/store/history/moments.h \
	core/store/history/past_pages.c core/store/history/past_pages.h \
	core/store/history/schedule.c core/store/history/schedule.h \
	core/store/layers.c core/store/layers.h \
	core/store/maintenance.c core/store/maintenance.h \
	core/store/map_deletion.c core/store/map_deletion.h \
	core/store/markers/claim_owners.c core/store/markers/claim_owners.h \
	core/store/markers/live_markers.c core/store/markers/live_markers.h \
	core/store/markers/live_usage.c core/store/markers/live_usage.h \
	core/store/markers/marker_query.c core/store/markers/marker_query.h \
	core/store/markers/markers.c core/store/markers/markers.h \
	core/store/markers/past_markers.c core/store/markers/past_markers.h \
	core/store/masks/masked_land.c core/store/masks/masked_land.h \
	core/store/masks/masks.c core/store/masks/masks.h \
	core/store/pages/batch.c core/store/pages/batch.h \
	core/store/pages/coarse.c core/store/pages/coarse.h \
	core/store/pages/contents.c core/store/pages/contents.h \
	core/store/pages/edits.c core/store/pages/edits.h \
	core/store/pages/open_page.h \
	core/store/pages/page_codec.c core/store/pages/page_codec.h \
	core/store/pages/page_key.c core/store/pages/page_key.h \
	core/store/pages/pages.c core/store/pages/pages.h \
	core/store/pages/pyramid.c core/store/pages/pyramid.h \
	core/store/pages/relink.c core/store/pages/relink.h \
	core/store/pages/sweep.c core/store/pages/sweep.h \
	core/store/pages/twins.c core/store/pages/twins.h \
	core/store/pages/upgrade.c core/store/pages/upgrade.h \
	core/store/pages/versions.c core/store/pages/versions.h \
	core/store/property.c core/store/property.h \
	core/store/reader.c core/store/reader.h \
	core/store/schema.c core/store/schema.h \
	core/store/seasons.c core/store/seasons.h \
	core/store/sources/records.c core/store/sources/records.h \
	core/store/store.c core/store/store.h \
	core/store/store_file.c core/store/store_file.h \
	core/store/tokens/tokens.c core/store/tokens/tokens.h \
	core/store/txn.h \
	core/store/write_queue.c core/store/write_queue.h \
	core/store/writer.c core/store/writer.h \
	core/sync/background.c core/sync/background.h \
	core/sync/labels.c core/sync/labels.h \
	core/sync/losses.c core/sync/losses.h \
	core/sync/notices.c core/sync/notices.h \
	core/sync/part_order.c core/sync/part_order.h \
	core/sync/part_reader.c core/sync/part_reader.h \
	core/sync/patch_queue.c core/sync/patch_queue.h \
	core/sync/patch_writer.c core/sync/patch_writer.h \
	core/sync/plan.c core/sync/plan.h \
	core/sync/run.c core/sync/run.h \
	core/sync/shrinkage.c core/sync/shrinkage.h \
	core/sync/status.c core/sync/status.h \
	core/sync/style.c core/sync/style.h \
	core/sync/sync.c core/sync/sync.h \
	core/sync/syncer.c core/sync/syncer.h \
	core/sync/vanished.c core/sync/vanished.h \
	core/sync/verdict.c core/sync/verdict.h \
	core/sync/watch.c core/sync/watch.h \
	core/sync/wipe.c core/sync/wipe.h \
	core/tiles/clusters.c core/tiles/clusters.h \
	core/tiles/geometry_painter.c core/tiles/geometry_painter.h \
	core/tiles/paint_task.c core/tiles/paint_task.h \
	core/tiles/painter.c core/tiles/painter.h \
	core/tiles/picture.c core/tiles/picture.h \
	core/tiles/picture_key.c core/tiles/picture_key.h \
	core/tiles/place_index.c core/tiles/place_index.h \
	core/tiles/pool.c core/tiles/pool.h \
	core/tiles/supply.h \
	core/tiles/tiles.c core/tiles/tiles.h \
	core/tiles/workers.c core/tiles/workers.h
