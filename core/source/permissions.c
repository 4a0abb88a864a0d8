#include "core/source/permissions.h"

#include "core/base/file.h"

#include <errno.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECIPE "\"Letting it read a save\" in the manual's operating.md"

bool permission_is_denied(const char *path)
{
    return access(path, folder_exists(path) ? R_OK | X_OK : R_OK) != 0 && errno == EACCES;
}

static char *user_name(uid_t id)
{
    char strings[1024];
    struct passwd entry, *found;
    getpwuid_r(id, &entry, strings, sizeof strings, &found);
    return found ? text_copy(entry.pw_name) : text_format("%u", id);
}

char *permission_advice(const char *path)
{
    struct stat status = {0};
    char *obstacle = text_copy(path);
    while (stat(obstacle, &status) != 0 && strlen(obstacle) > 1) {
        char *parent = path_parent(obstacle);
        free(obstacle);
        obstacle = parent;
    }
    char *user = user_name(geteuid()), *owner = user_name(status.st_uid);
    /* A file's group bits are its ACL's mask, so a default ACL does nothing for such a file. */
    bool is_private = !S_ISDIR(status.st_mode) && !(status.st_mode & S_IRGRP);
    char *advice =
        is_private && status.st_uid != geteuid()
            ? text_format("the user %s may not read %s, whose mode is %04o. If the game makes its "
                          "files so, as Minecraft does, no ACL lasts: run chunkmap as the game's "
                          "user, with User=%s in the service's unit. See " RECIPE,
                          user, obstacle, status.st_mode & ALLPERMS, owner)
            : text_format("the user %s may not %s %s; allow that with setfacl, as in " RECIPE, user,
                          text_equal(obstacle, path) ? "read" : "enter", obstacle);
    free(owner);
    free(user);
    free(obstacle);
    return advice;
}
