/* The body of POST /chunks. */
#include "core/image/image.h"
#include "server/routes/land/batch_body.h"
#include "tests/fuzz/fuzz.h"

static const enum chunk_format formats[] = {CHUNK_RGB555, CHUNK_RGBA};

void fuzz_begin(void)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        seed(bytes_repeated(0, 2 * (2 * sizeof(int32_t) + formats[i])));
}

void fuzz(struct bytes input)
{
    for (size_t i = 0; i < COUNT(formats); i++) {
        struct batch batch = {.format = formats[i]};
        struct fault err;
        if (batch_parse(&batch, (unsigned char *)input.data, input.size, &err)) {
            require(batch.records.count * (2 * sizeof(int32_t) + batch.format) == input.size);
            list_each (record, &batch.records) {
                struct chunk chunk = {.x = record->x, .y = record->y};
                chunk_unpack(&chunk, batch.format, record->colors);
                require(area_contains(AREA_EVERYWHERE, chunk_image(&chunk).area));
            }
        }
        free(batch.records.items);
    }
}
