/* The store's format: the numbered files in schema/, applied in order. */
#pragma once

#include "core/base/db.h"

/* Looks at the file's header without SQLite, which may write to whatever it opens.
 * A missing or empty file passes: it can become a store. */
bool schema_recognise(const char *path, struct fault *err);
/* Sets up a writing connection, and brings an older or empty store up to date. */
bool schema_prepare_writer(struct db *db, struct fault *err);
bool schema_prepare_reader(struct db *db, struct fault *err);
