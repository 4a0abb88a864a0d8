noinst_LIBRARIES = libcore.a
include core/files.mk

# Each of these is a table of files that are built into the binary.
core_tables = migrations.c present_schema.c marker_style_asset.c minecraft_colors.c minecraft_legacy_blocks.c \
	minecraft_textures.c bedrock_block_names.c bedrock_legacy_blocks.c
nodist_libcore_a_SOURCES = $(core_tables)
CLEANFILES += $(core_tables)
EXTRA_DIST += core/source/minecraft/block-colors.txt core/source/minecraft/legacy-blocks.txt \
	core/source/minecraft/texture-colors.txt core/source/bedrock/block-names.txt \
	core/source/bedrock/legacy-blocks.txt

migrations.c: $(sort $(wildcard $(srcdir)/schema/[0-9]*.sql))
	$(embed)
present_schema.c: schema/store.sql
	$(embed)
marker_style_asset.c: server/viewer/markers/marker-style.js
	$(embed)
minecraft_colors.c: core/source/minecraft/block-colors.txt
	$(embed)
minecraft_legacy_blocks.c: core/source/minecraft/legacy-blocks.txt
	$(embed)
minecraft_textures.c: core/source/minecraft/texture-colors.txt
	$(embed)
bedrock_block_names.c: core/source/bedrock/block-names.txt
	$(embed)
bedrock_legacy_blocks.c: core/source/bedrock/legacy-blocks.txt
	$(embed)
