/* Cairo has no reader for the SVG paths that the built-in icons are. */
#pragma once

#include <cairo.h>
#include <stdbool.h>

/* Adds to the current path. It knows the commands M, L, H, V, C, S, A and Z in both letter cases,
 * and no arc that is turned. Returns false at anything else. */
bool svg_path_trace(cairo_t *cairo, const char *path);
