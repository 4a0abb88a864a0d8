#include "core/minimap/icon_folder.h"

#include "core/base/file.h"
#include "core/image/png_reader.h"

#include <sys/param.h>

#define ENDING ".png"
#define ICON_FILE_MAX MIB

enum {
    ICONS_MAX = 64,
    PIXELS_MAX = 2 << 20
};

/* The icon is found by listing the folder, so that no name can lead out of it. */
bool icon_read(const char *path, struct buffer *png)
{
    struct fault ignored;
    return file_starts_with(path, PNG_SIGNATURE, strlen(PNG_SIGNATURE)) &&
           file_read(path, ICON_FILE_MAX, png, &ignored);
}

char *icon_folder_find(const char *folder, const char *name)
{
    char *file = text_format("%s" ENDING, name), *path = folder ? folder_find(folder, file) : NULL;
    free(file);
    return path;
}

/* Cairo's pixels are ARGB, with the colours multiplied by alpha. */
static uint32_t premultiplied(pixel color)
{
    uint32_t alpha = pixel_alpha(color), value = alpha;
    for (int channel = 0; channel < 3; channel++)
        value = value << 8 | (pixel_channel(color, channel) * alpha + 127) / 255;
    return value;
}

static cairo_surface_t *decode(struct png_reader *reader, struct png_size size)
{
    struct fault ignored;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(surface);
    for (int32_t y = 0; y < size.height; y++) {
        const uint32_t *row = pixels ? png_reader_row(reader, y, &ignored) : NULL;
        if (!row) {
            cairo_surface_destroy(surface);
            return NULL;
        }
        for (int32_t x = 0; x < size.width; x++)
            *pixels++ = premultiplied(row[x]);
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

static cairo_surface_t *fit_take(cairo_surface_t *picture, struct png_size size, int side)
{
    cairo_surface_t *fitted = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, side, side);
    cairo_t *cairo = cairo_create(fitted);
    double scale = (double)side / MAX(size.width, size.height);
    cairo_translate(cairo, side / 2.0, side / 2.0);
    cairo_scale(cairo, scale, scale);
    cairo_set_source_surface(cairo, picture, size.width / -2.0, size.height / -2.0);
    cairo_paint(cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(picture);
    return fitted;
}

static cairo_surface_t *load(struct icon_set *set, const char *name)
{
    struct fault ignored;
    struct png_size size = {0};
    char *stem = must(strndup(name, strlen(name) - text_has_ending(name, ENDING) * strlen(ENDING)));
    char *path = icon_folder_find(set->folder, stem);
    struct png_reader *reader = path ? png_reader_open(path, &size, &ignored) : NULL;
    size_t pixels = reader ? (size_t)size.width * size.height : 0;
    bool fits = set->pixels + pixels <= PIXELS_MAX;
    cairo_surface_t *surface = reader && fits ? decode(reader, size) : NULL;
    set->pixels += fits ? pixels : 0;
    set->is_over_limit |= !fits;
    png_reader_close(reader);
    free(path);
    free(stem);
    return surface ? fit_take(surface, size, set->side) : NULL;
}

cairo_surface_t *icon_set_load(struct icon_set *set, const char *name)
{
    if (!set->folder || !*name)
        return NULL;
    list_each (icon, &set->icons)
        if (text_equal(icon->name, name))
            return icon->surface;
    if (set->icons.count == ICONS_MAX) {
        set->is_over_limit = true;
        return NULL;
    }
    cairo_surface_t *surface = load(set, name);
    *list_add(&set->icons) = (struct loaded_icon){name, surface};
    return surface;
}

void icon_set_clear(struct icon_set *set)
{
    list_each (icon, &set->icons)
        cairo_surface_destroy(icon->surface);
    free(set->icons.items);
}
