/* The path of an icon. */
#include "core/minimap/svg_path.h"

#include "core/marker/marker_style.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    seed(bytes_of(icon_named("anchor")->path));
    seed(bytes_of(icon_named("skull")->path));
}

void fuzz(struct bytes input)
{
    char *path = must(strndup(input.size ? input.data : "", input.size));
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *cairo = cairo_create(surface);
    svg_path_trace(cairo, path);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    free(path);
}
