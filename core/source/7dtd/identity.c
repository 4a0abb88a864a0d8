#include "core/source/7dtd/identity.h"

#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

enum {
    ID_LENGTH = 32
};

/* The source may be the save, its folder Player, or a player's folder or file in that. */
static char *find_world_state(const char *path)
{
    char *found = folder_find(path, WORLD_STATE_FILE), *folder = text_copy(path);
    for (int depth = 0; !found && depth < 3; depth++) {
        char *parent = path_parent(folder);
        if (strcasecmp(path_base(folder), "Player") == 0)
            found = folder_find(parent, WORLD_STATE_FILE);
        free(folder);
        folder = parent;
    }
    free(folder);
    return found;
}

/* The id is a string, so its length comes before it. Saves before Alpha 17 end otherwise. */
static bool read_id(const char *path, struct identity *identity, struct fault *err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return fail_errno(err, "open", path);
    char end[1 + ID_LENGTH + 1] = "";
    if (lseek(file, -(1 + ID_LENGTH), SEEK_END) >= 0 && read(file, end, 1 + ID_LENGTH) > 0 &&
        end[0] == ID_LENGTH && strspn(end + 1, "0123456789ABCDEFabcdef") == ID_LENGTH)
        memcpy(identity->id, end + 1, ID_LENGTH);
    close(file);
    return true;
}

bool save_identify(const struct source *source, struct identity *identity, struct fault *err)
{
    char *path = find_world_state(source->path);
    bool ok = !path || read_id(path, identity, err);
    free(path);
    return ok;
}
