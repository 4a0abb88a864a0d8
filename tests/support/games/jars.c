#include "tests/support/games/jars.h"

#include <png.h>
#include <zip.h>

void write_jar(const char *path, const struct jar_file *files, size_t count)
{
    zip_t *jar = must(zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL));
    for (const struct jar_file *file = files; file < files + count; file++)
        zip_file_add(jar, file->path,
                     zip_source_buffer(jar, file->content.data, file->content.size, false), 0);
    if (zip_close(jar) != 0)
        ck_abort_msg("cannot write %s", path);
}

struct bytes texture(pixel left, pixel right)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_RGBA};
    struct bytes png = bytes_repeated(0, PNG_IMAGE_PNG_SIZE_MAX(image));
    if (!png_image_write_to_memory(&image, png.data, &png.size, false, (pixel[]){left, right}, 0,
                                   NULL))
        ck_abort_msg("cannot make a texture: %s", image.message);
    return png;
}
