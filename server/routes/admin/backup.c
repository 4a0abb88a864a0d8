/* GET /backup sends a copy of the whole store. The copy is made beside the store, and loses its
 * name before it is sent. */
#include "core/store/backup.h"
#include "server/routes/dispatch/routes.h"

#include <fcntl.h>
#include <unistd.h>

/* Copying takes a worker and as much disk as the store. */
static atomic_flag is_copying = ATOMIC_FLAG_INIT;

/* Gives a descriptor, or -1. */
static int open_copy(const char *store_path, struct fault *err)
{
    char *path = text_format("%s.download", store_path);
    unlink(path);
    int copy = -1;
    if (store_back_up(store_path, path, err) && (copy = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        fault_set_errno(err, "open", path);
    unlink(path);
    free(path);
    return copy;
}

static void copy_store(struct call *call, struct reader *reader)
{
    if (atomic_flag_test_and_set(&is_copying)) {
        (void)db_fail(reader->db, FAULT_BUSY, "another backup is being made");
        return;
    }
    int copy = open_copy(call->service->store->path, &reader->db->fault);
    atomic_flag_clear(&is_copying);
    if (copy < 0)
        return;
    struct request *request = &call->request;
    reply_take(request, MHD_HTTP_OK, "application/vnd.sqlite3",
               MHD_create_response_from_fd64(lseek(copy, 0, SEEK_END), copy));
    reply_header(request, "Content-Disposition", "attachment; filename=\"chunkmap-backup.db\"");
    request->is_endless = true;
}

bool get_backup(struct call *call, struct fault *err)
{
    call->caching = CACHE_NEVER;
    return call_read_as(READ_SEARCHES, call, copy_store, NULL, err);
}
