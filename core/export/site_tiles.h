/* A static site has the tiles of each layer apart, as the daemon serves them, and an index of them,
 * so that the viewer asks for no file that is missing. */
#pragma once

#include "core/export/site_files.h"

/* Adds <folder>/<level>/<x>/<y>.png and <folder>/index.json for the job's one layer. The job must
 * last until they are written. No page is read: a tile's stamp comes from the names of its pages.
 */
void site_files_add_layer(struct site_files *files, const char *folder, struct export_job *job);
