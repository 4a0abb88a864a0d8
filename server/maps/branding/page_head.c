#include "server/maps/branding/page_head.h"

#include "core/base/text.h"
#include "server/maps/branding/preview.h"

#include <assert.h>

#define PLAIN_TITLE "<title>chunkmap</title>"

static void append_escaped(struct buffer *html, const char *text)
{
    char *mended = text_copy(text);
    text_mend_utf8(mended);
    for (const char *letter = mended; *letter; letter++)
        if (strchr("&<>\"'", *letter))
            buffer_printf(html, "&#%d;", *letter);
        else
            buffer_append(html, letter, 1);
    free(mended);
}

/* `key` is the tag's first attribute. Without content there is no tag. */
static void append_meta(struct buffer *html, const char *key, const char *content)
{
    if (!content)
        return;
    buffer_printf(html, "\n    <meta %s content=\"", key);
    append_escaped(html, content);
    buffer_append_text(html, "\">");
}

struct buffer page_with_preview(const char *page, const char *name, const json_t *branding,
                                const char *folder)
{
    const char *title = strstr(page, PLAIN_TITLE);
    assert(title);
    struct buffer html = {0};
    buffer_append(&html, page, title - page);
    buffer_append_text(&html, "<title>");
    append_escaped(&html, name);
    buffer_append_text(&html, " · chunkmap</title>");

    const char *description = json_string_value(json_object_get(branding, "description"));
    char *image = text_format("%s" PREVIEW_FILE, folder);
    append_meta(&html, "property=\"og:type\"", "website");
    append_meta(&html, "property=\"og:title\"", name);
    append_meta(&html, "property=\"og:description\"", description);
    append_meta(&html, "property=\"og:image\"", image);
    append_meta(&html, "name=\"twitter:card\"", "summary_large_image");
    append_meta(&html, "name=\"description\"", description);
    append_meta(&html, "name=\"theme-color\"",
                json_string_value(json_object_get(branding, "accent")));
    free(image);
    buffer_append_text(&html, title + strlen(PLAIN_TITLE));
    return html;
}
