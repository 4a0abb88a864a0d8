/* A backup is a world as it once was, in an archive or a folder. */
#pragma once

#include "core/source/source.h"

struct backup {
    char *path;
    int64_t time; /* in seconds */
};

typedef LIST(struct backup) backup_list;

/* Gives the path that a source's kind reads. For one that leads to or into an archive, that is the
 * world among its unpacked files. */
char *backup_resolve(const char *named, struct fault *err);

/* Tells whether the folder is no source itself, and has archives in it. */
bool is_folder_of_backups(const char *path);
/* Adds the backup at the path, or those in that folder. Each gets the time in its name, or else
 * that of its newest file. One whose time cannot be told is added to `errors` instead. */
void backups_find(const char *path, backup_list *backups, text_list *errors);
/* Sorts them from the oldest, and moves equal times a second apart. */
void backups_sort(backup_list *backups);
void backups_clear(backup_list *backups);

/* Finds a date like 2030-01-31 or 20300131 in a name, and a time of day after it. Both are UTC. */
bool time_in_name(const char *name, int64_t *seconds);
