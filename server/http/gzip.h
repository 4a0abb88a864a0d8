/* Text goes out compressed to a client that accepts gzip. */
#pragma once

#include "core/base/asset.h"
#include "server/http/request.h"

/* Compresses the reply to a read, unless it is too short to gain. Any thread may call this. */
void reply_text_take(struct request *request, unsigned status, const char *type,
                     struct buffer *body);
/* An asset is compressed only once, and each of its forms has an ETag. Only the loop calls this. */
void reply_asset(struct request *request, unsigned status, const char *type,
                 const struct asset *asset);
