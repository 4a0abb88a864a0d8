/* A generator's address is a URL template. It may hold credentials, so no message quotes it. */
#pragma once

#include "server/generator/order_queue.h"

/* Tells whether the text starts with a scheme, even one that a generator may not have. */
bool template_is_url(const char *text);
bool template_check(const char *template, struct fault *err);
/* Gives the scheme, host and port, which are all of a template that is ever shown. The caller frees
 * them. The template need not be sound. */
char *template_origin(const char *template);
/* The template must be sound. The caller frees the URL. */
char *template_fill(const char *template, const struct tile_request *request);
