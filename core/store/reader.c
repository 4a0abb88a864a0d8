#include "core/store/reader.h"

#include "core/store/pages/page_codec.h"
#include "core/store/schema.h"

struct reader *reader_open(const char *store_path, struct fault *err)
{
    struct db *db = db_open(store_path, SQLITE_OPEN_READONLY, err);
    if (!db || !schema_prepare_reader(db, err)) {
        fault_prefix(err, "cannot read the store %s", store_path);
        db_close(db);
        return NULL;
    }
    struct reader *reader = NEW(struct reader);
    *reader = (struct reader){db, page_codec_new()};
    return reader;
}

void reader_close(struct reader *reader)
{
    if (!reader)
        return;
    db_close(reader->db);
    page_codec_free(reader->codec);
    free(reader);
}
