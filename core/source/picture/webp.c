#include "core/base/file.h"
#include "core/source/picture/format.h"

#include <webp/decode.h>
#include <webp/demux.h>

#define FILE_BYTES_MAX (256 * MIB)

struct decoder {
    char *path;
    struct buffer file;
    struct png_size size;
    uint32_t *pixels; /* It is NULL until a row is wanted. */
};

static void close_webp(void *context)
{
    struct decoder *decoder = context;
    buffer_clear(&decoder->file);
    free(decoder->path);
    free(decoder->pixels);
    free(decoder);
}

static bool refuse(const struct decoder *decoder, struct fault *err)
{
    return fail(err, FAULT_DAMAGED, "%s is cut short, or is not a sound WebP", decoder->path);
}

/* Writers differ in whether the chunk starts with the mark. */
static void find_exif(const WebPDemuxer *chunks, struct buffer *exif)
{
    WebPChunkIterator found;
    if (!WebPDemuxGetChunk(chunks, "EXIF", 1, &found))
        return;
    if (found.chunk.size > sizeof EXIF_MARK) {
        if (memcmp(found.chunk.bytes, EXIF_MARK, sizeof EXIF_MARK) != 0)
            buffer_append(exif, EXIF_MARK, sizeof EXIF_MARK);
        buffer_append(exif, found.chunk.bytes, found.chunk.size);
    }
    WebPDemuxReleaseChunkIterator(&found);
}

static bool read_header(struct decoder *decoder, struct picture_header *header, struct fault *err)
{
    WebPBitstreamFeatures features;
    const struct buffer *file = &decoder->file;
    if (WebPGetFeatures(file->bytes, file->size, &features) != VP8_STATUS_OK)
        return refuse(decoder, err);
    if (features.has_animation)
        return fail(err, FAULT_INVALID, "%s is an animation; save one frame of it", decoder->path);
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file->bytes, file->size});
    if (!chunks)
        return refuse(decoder, err);
    find_exif(chunks, &header->exif);
    WebPDemuxDelete(chunks);
    header->size = decoder->size = (struct png_size){features.width, features.height};
    header->held_as = "a WebP";
    return true;
}

static void *open_webp(const char *path, struct picture_header *header, struct fault *err)
{
    struct decoder *decoder = NEW(struct decoder);
    decoder->path = text_copy(path);
    if (file_read(path, FILE_BYTES_MAX, &decoder->file, err) && read_header(decoder, header, err))
        return decoder;
    close_webp(decoder);
    return NULL;
}

static const uint32_t *read_webp_row(void *context, int32_t row, struct fault *err)
{
    struct decoder *decoder = context;
    size_t stride = decoder->size.width * sizeof *decoder->pixels;
    if (!decoder->pixels) {
        decoder->pixels = allocate(stride * decoder->size.height);
        if (!WebPDecodeRGBAInto(decoder->file.bytes, decoder->file.size, (uint8_t *)decoder->pixels,
                                stride * decoder->size.height, (int)stride)) {
            refuse(decoder, err);
            return NULL;
        }
    }
    return decoder->pixels + (size_t)row * decoder->size.width;
}

const struct picture_format webp_format = {"RIFF", open_webp, read_webp_row, .close = close_webp};
