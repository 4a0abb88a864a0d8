#include "core/source/leveldb/records.h"

#include "core/base/file.h"

#include <isa-l/crc.h>
#include <sys/param.h>

#define FILE_BYTES_MAX (1024 * MIB)
#define CHECKSUM_MASK 0xa282ead8U

enum {
    PAGE_BYTES = 32768,
    HEADER_BYTES = 7
};

enum piece_type {
    PIECE_WHOLE = 1,
    PIECE_FIRST,
    PIECE_MIDDLE,
    PIECE_LAST
};

bool checksum_matches(struct slice bytes, uint32_t stored)
{
    uint32_t crc = ~crc32_iscsi((unsigned char *)bytes.start, (int)bytes.size, UINT32_MAX);
    return (crc >> 15 | crc << 17) + CHECKSUM_MASK == stored;
}

/* Some writers lengthen their files with zeros ahead of the records. */
static bool is_padding(const struct buffer *file, size_t from)
{
    while (from < file->size && !file->bytes[from])
        from++;
    return from >= file->size;
}

/* Moves the records' pieces together in place. It gives false, and the place, at damage. */
static bool join_pieces(struct records *records, size_t *place)
{
    struct buffer *file = &records->content;
    size_t at = 0, whole = 0, joined = 0;
    bool is_open = false;
    while (!is_padding(file, at)) {
        size_t room = PAGE_BYTES - at % PAGE_BYTES;
        if (room < HEADER_BYTES) {
            at += room;
            continue;
        }
        struct input in = {file->bytes + at, file->bytes + MIN(at + room, file->size), false};
        uint32_t checksum = input_number(&in, 4);
        size_t size = input_number(&in, 2);
        struct slice piece = input_take(&in, 1 + size);
        *place = at;
        at += MIN(HEADER_BYTES + size, room);
        if (in.is_broken || !checksum_matches(piece, checksum)) {
            if (!is_padding(file, at))
                return false;
            is_open = true;
            break;
        }
        enum piece_type type = piece.start[0];
        if (type < PIECE_WHOLE || type > PIECE_LAST || is_open != (type >= PIECE_MIDDLE))
            return false;
        memmove(file->bytes + joined, piece.start + 1, size);
        joined += size;
        is_open = type == PIECE_FIRST || type == PIECE_MIDDLE;
        if (!is_open) {
            *list_add(&records->list) = (struct slice){file->bytes + whole, joined - whole};
            whole = joined;
        }
    }
    records->is_cut = is_open;
    file->size = whole;
    return true;
}

bool records_read(struct records *records, const char *path, struct fault *err)
{
    size_t place = 0;
    return file_read(path, FILE_BYTES_MAX, &records->content, err) &&
           (join_pieces(records, &place) ||
            fail(err, FAULT_DAMAGED, "%s is damaged at byte %zu", path, place));
}

void records_clear(struct records *records)
{
    buffer_clear(&records->content);
    free(records->list.items);
}

bool records_continue(const struct records *earlier, const struct records *later)
{
    return slice_starts_with((struct slice){later->content.bytes, later->content.size},
                             (struct slice){earlier->content.bytes, earlier->content.size});
}
