/* The smallest sources of the kinds that take more than one call to make. */
#pragma once

#include "tests/support/files.h"

#define CHUNKS_TABLE "CREATE TABLE chunks (x INTEGER, y INTEGER, colors BLOB, PRIMARY KEY (x, y));"
#define BLOCKS_TABLE "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB);"

/* This Minecraft terrain is stone up to height 3. */
const char *stone_floor(int x, int y, int z);
/* Writes a Luanti world's world.mt and colors.txt, but no map. */
void write_luanti_settings(const char *folder, const char *settings);
/* Returns the SQL that saves a Luanti block of grass at x,0,0. */
const char *luanti_grass_sql(int x);
/* Runs the SQL in a process that then dies with the database open. */
void crash_after(const char *path, const char *sql);
