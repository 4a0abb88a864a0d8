/* The traffic counts and logs answered requests, and belongs to the loop. */
#pragma once

#include "server/routes/dispatch/routes.h"

struct traffic *traffic_new(void);
void traffic_free(struct traffic *traffic);

void traffic_note(struct traffic *traffic, const struct call *call);
/* Appends the counts in Prometheus's text format. */
void traffic_describe(const struct traffic *traffic, struct buffer *text);
