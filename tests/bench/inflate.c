/* Reads Minecraft region files and inflates their chunks, and does nothing else.
 * Prints how many there were, and the milliseconds of CPU that libdeflate alone took. */
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    SLOTS = 1024,
    SECTOR = 4096,
    CHUNK_HEADER = 5
};

static unsigned char region[64 << 20], plain[4 << 20];

static size_t big_endian(const unsigned char *bytes, int size)
{
    size_t value = 0;
    while (size--)
        value = value << 8 | *bytes++;
    return value;
}

int main(int count, char **paths)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    long chunks = 0;
    clock_t inflating = 0;
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rbe");
        if (!file)
            return EXIT_FAILURE;
        size_t size = fread(region, 1, sizeof region, file), plain_size;
        fclose(file);
        inflating -= clock();
        for (int slot = 0; slot < SLOTS && size; slot++) {
            size_t offset = big_endian(region + 4 * slot, 3) * SECTOR;
            if (offset &&
                (offset + CHUNK_HEADER > size ||
                 libdeflate_zlib_decompress(inflater, region + offset + CHUNK_HEADER,
                                            size - offset - CHUNK_HEADER, plain, sizeof plain,
                                            &plain_size) != LIBDEFLATE_SUCCESS))
                return EXIT_FAILURE;
            chunks += offset != 0;
        }
        inflating += clock();
    }
    libdeflate_free_decompressor(inflater);
    printf("{\"chunks\": %ld, \"inflating\": %f}\n", chunks,
           1000.0 * (double)inflating / CLOCKS_PER_SEC);
    return EXIT_SUCCESS;
}
