#include "server/routes/land/batch_body.h"

bool batch_parse(struct batch *batch, const unsigned char *body, size_t size, struct fault *err)
{
    int32_t place[2];
    size_t record_size = sizeof place + batch->format;
    if (size % record_size)
        return fail(err, FAULT_INVALID,
                    "the body has %zu bytes, which is not a whole number of %zu-byte records "
                    "(int32 x, int32 y, %d bytes of %s)",
                    size, record_size, batch->format, batch->has_heights ? "heights" : "colour");
    for (size_t offset = 0; offset < size; offset += record_size) {
        memcpy(place, body + offset, sizeof place);
        if (!batch_add(batch, place[0], place[1], body + offset + sizeof place, err))
            return fail_at(err, "record %zu, at %d,%d, is out of range", offset / record_size,
                           place[0], place[1]);
    }
    return true;
}
