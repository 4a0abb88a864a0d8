#include "core/base/html.h"

#include "core/base/text.h"

#include <ctype.h>
#include <gumbo.h>

/* Parsing takes time by the square of the nesting. */
enum {
    HTML_BYTES_MAX = 8192
};

/* Runs of white space shrink to one space or line break. */
static void append_gap(struct buffer *text, char gap)
{
    if (text->size && !isspace(text->bytes[text->size - 1]))
        buffer_append(text, &gap, 1);
    else if (text->size && gap == '\n')
        text->bytes[text->size - 1] = gap;
}

static bool breaks_line(GumboTag tag)
{
    return tag == GUMBO_TAG_BR || tag == GUMBO_TAG_P || tag == GUMBO_TAG_DIV ||
           tag == GUMBO_TAG_LI || tag == GUMBO_TAG_TR ||
           (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6);
}

static void append_node(struct buffer *text, const GumboNode *node)
{
    if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
        for (const char *c = node->v.text.text; *c; c++) {
            if (isspace((unsigned char)*c))
                append_gap(text, ' ');
            else
                buffer_append(text, c, 1);
        }
    const GumboElement *element = &node->v.element;
    if (node->type != GUMBO_NODE_ELEMENT || element->tag == GUMBO_TAG_SCRIPT ||
        element->tag == GUMBO_TAG_STYLE)
        return;
    if (breaks_line(element->tag) || element->tag == GUMBO_TAG_TD)
        append_gap(text, breaks_line(element->tag) ? '\n' : ' ');
    for (unsigned i = 0; i < element->children.length; i++)
        append_node(text, element->children.data[i]);
    if (breaks_line(element->tag))
        append_gap(text, '\n');
}

char *html_to_text(const char *html)
{
    if (!strpbrk(html, "<&"))
        return text_trim(html);
    char *start = text_shorten(html, HTML_BYTES_MAX);
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0;
    GumboOutput *output = gumbo_parse_with_options(&options, start, strlen(start));
    struct buffer text = {0};
    append_node(&text, output->root);
    buffer_append(&text, "", 1);
    char *trimmed = text_trim((char *)text.bytes);
    buffer_clear(&text);
    gumbo_destroy_output(&options, output);
    free(start);
    return trimmed;
}
