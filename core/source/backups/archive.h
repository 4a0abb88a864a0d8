/* A backup in a .zip, a .tar.gz or an .mcworld is read as it is. It is unpacked into a private
 * folder under $TMPDIR or /var/tmp, which lasts until the process ends. That folder's path follows
 * from the archive's, so a store knows the source again. */
#pragma once

#include "core/base/file.h"

bool is_named_as_archive(const char *path);
/* Gives the length of the start of the path that is an archive's file, or 0. */
size_t archive_prefix_of(const char *path);

/* Gives the folder that holds the archive's files, which it unpacks unless that is done already.
 * Any thread may call it. */
char *archive_unpack(const char *path, struct fault *err);
/* Tells whether the path lies in such a folder. */
bool archive_holds(const char *path);
/* Removes all those folders, as the end of the process does. */
void archives_discard(void);
