/* GET /backup sends a copy of the whole store. The copy is made beside the store, and loses its
 * name before it is sent. A browser's own download can send no token, so it shows a ticket. */
#include "core/store/backup.h"
#include "server/routes/dispatch/routes.h"

#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

enum {
    TICKET_SECONDS = 60
};

/* Only the newest ticket works. It belongs to the loop. */
static struct {
    struct secret_hash hash;
    micros expires;
} ticket;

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
    char disposition[64];
    strftime(disposition, sizeof disposition, "attachment; filename=\"chunkmap-%F.db\"",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    reply_header(request, "Content-Disposition", disposition);
    request->is_endless = true;
}

bool get_backup(struct call *call, struct fault *err)
{
    call->caching = CACHE_NEVER;
    return call_read_as(READ_SEARCHES, call, copy_store, NULL, err);
}

bool post_backup_ticket(struct call *call, struct fault *err)
{
    (void)err;
    char *secret = secret_new();
    ticket.hash = secret_hash(secret);
    ticket.expires = clock_now() + (micros)TICKET_SECONDS * SECOND;
    reply_json_take(&call->request, MHD_HTTP_CREATED,
                    json_pack("{s:s, s:i}", "ticket", secret, "expires_in", TICKET_SECONDS));
    free(secret);
    return true;
}

bool get_backup_by_ticket(struct call *call, struct fault *err)
{
    struct secret_hash shown = secret_hash(call->captures[0]);
    if (clock_now() >= ticket.expires || sodium_memcmp(&shown, &ticket.hash, sizeof shown) != 0)
        return fail(err, FAULT_NOT_FOUND,
                    "this ticket is unknown, used or expired; ask for the backup again");
    ticket.expires = 0;
    return get_backup(call, err);
}
