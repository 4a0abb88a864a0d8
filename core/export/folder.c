#include "core/base/file.h"
#include "core/export/export.h"
#include "core/export/tilejson.h"

#include <stdio.h>

static bool write_take(char *path, const void *bytes, size_t size, struct fault *err)
{
    FILE *file = fopen(path, "wbe");
    bool ok = file && fwrite(bytes, 1, size, file) == size;
    ok = (file && fclose(file) == 0 && ok) || fail_errno(err, "write", path);
    free(path);
    return ok;
}

static bool write_tile(void *root, struct xyz tile, const struct buffer *png, struct fault *err)
{
    char *folder = text_format("%s/%d/%d", (const char *)root, tile.z, tile.x);
    bool ok = folder_make(folder, 0777, err) &&
              write_take(text_format("%s/%d.png", folder, tile.y), png->bytes, png->size, err);
    free(folder);
    return ok;
}

/* Tiles left from another export would show what this one must not. */
static bool make_empty_folder(const char *path, struct fault *err)
{
    text_list names = {0};
    bool ok =
        folder_make(path, 0777, err) && folder_list(path, &names, err) &&
        (!names.count || fail(err, FAULT_CONFLICT, "%s is not empty; name a new folder", path));
    text_list_clear(&names);
    return ok;
}

/* The description comes last, so that it marks a finished export. */
bool export_folder(struct export_job *job, struct fault *err)
{
    if (!make_empty_folder(job->path, err) ||
        !export_each_tile(job, write_tile, (void *)job->path, err))
        return false;
    json_t *description = tilejson_new(job->name, "{z}/{x}/{y}.png", job->area);
    char *text = json_text(description);
    bool ok = write_take(path_join(job->path, "tilejson.json"), text, strlen(text), err);
    free(text);
    json_decref(description);
    return ok;
}
