/* The files of a static site are listed first, each with a stamp, and then a folder is made to hold
 * them. The folder keeps a manifest of what was written there and under which stamp. So only files
 * with a new stamp are drawn, and a file of anyone else's is never replaced or removed. */
#pragma once

#include "core/base/hash_table.h"
#include "core/base/json.h"
#include "core/export/export.h"
#include "core/tiles/picture.h"

struct site_file {
    char *path;     /* inside the folder */
    uint64_t stamp; /* changes whenever the bytes may have */
    struct buffer bytes;
    /* A tile has a job instead of bytes, and is drawn only if it is due. */
    struct export_job *job;
    struct window window;
    enum picture_subject subject;
    json_t *summary; /* A summary gets its bytes once the files before it have been drawn. */
    bool is_ours, is_due;
    UT_hash_handle hh;
};

/* A zeroed list is empty. */
struct site_files {
    struct site_file *by_path;
    uint64_t stamp; /* of all that were added since the last summary */
};

/* Files are written in the order of adding, so add each after those that it names. Both functions
 * take the path, and the first takes the bytes, which must not be empty. */
void site_files_add_take(struct site_files *files, char *path, struct buffer bytes);
void site_files_add_tile_take(struct site_files *files, char *path, uint64_t stamp,
                              struct export_job *job, struct window window,
                              enum picture_subject subject);
void site_files_add_json_take(struct site_files *files, char *path, json_t *value);
/* The object gains a `version`, which changes with the files since the last summary. An open page
 * reads its map again when it finds another. */
void site_files_add_summary_take(struct site_files *files, char *path, json_t *object);
void site_files_clear(struct site_files *files);

/* Every file changes in one step, and those that are gone are removed last. */
bool site_files_write(struct site_files *files, const char *folder, struct fault *err);
