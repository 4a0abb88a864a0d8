/* A map's own marker icons are PNG files in a folder. */
#pragma once

#include "core/base/memory.h"

#include <cairo.h>
#include <stdbool.h>

/* Gives the path of the icon, whose name has no ".png", or NULL. The folder may be NULL. */
char *icon_folder_find(const char *folder, const char *name);
/* Returns false unless the file is a PNG that is small enough for an icon. */
bool icon_read(const char *path, struct buffer *png);

struct loaded_icon {
    const char *name;         /* The name is borrowed. */
    cairo_surface_t *surface; /* This is NULL if there is no such icon. */
};

/* These are the icons that one picture has asked for, which are limited in number and size. */
struct icon_set {
    const char *folder;
    int side; /* Each icon is scaled to fit a square of this many pixels. */
    LIST(struct loaded_icon) icons;
    size_t pixels;
    bool is_over_limit;
};

/* Gives an icon that lasts as long as the set, or NULL. The name is as a marker has it. */
cairo_surface_t *icon_set_load(struct icon_set *set, const char *name);
void icon_set_clear(struct icon_set *set);
