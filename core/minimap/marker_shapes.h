/* These functions draw the circles, lines and areas of a minimap's markers. */
#pragma once

#include "core/marker/marker_layout.h"

#include <cairo.h>

/* The colour is one that text_is_colour() accepts. */
void use_color(cairo_t *cairo, const char *color, double opacity);
/* Returns false if some were left out, because drawing them all would take too long. */
bool paint_shapes(cairo_t *cairo, struct view view, const pin_list *pins, double scale);
