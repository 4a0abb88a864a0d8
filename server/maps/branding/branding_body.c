#include "server/maps/branding/branding_body.h"

#include "core/base/text.h"
#include "core/image/png_encoder.h"
#include "core/image/png_reader.h"

#include <sodium.h>
#include <strings.h>

#define DATA_URL "data:image/png;base64,"

enum {
    DESCRIPTION_MAX = 600,
    LINKS_MAX = 8,
    LINK_TITLE_MAX = 64,
    URL_MAX = 512
};

static bool is_label(const json_t *value, size_t max_bytes)
{
    return json_is_string(value) && text_is_label(json_string_value(value), max_bytes);
}

static bool check_url(const json_t *value, struct fault *err)
{
    const char *url = is_label(value, URL_MAX) ? json_string_value(value) : "";
    size_t scheme = strncasecmp(url, "https://", strlen("https://")) == 0 ? strlen("https://")
                    : strncasecmp(url, "http://", strlen("http://")) == 0 ? strlen("http://")
                                                                          : 0;
    return (scheme && url[scheme] && !strchr(url, ' ')) ||
           fail(
               err, FAULT_INVALID,
               "an address starts with https:// or http://, has no spaces, and is at most %d bytes",
               URL_MAX);
}

static bool check_accent(const json_t *value, struct fault *err)
{
    return (json_is_string(value) && json_string_length(value) <= strlen("#rrggbb") &&
            text_is_color(json_string_value(value))) ||
           fail(err, FAULT_INVALID, "a colour is #rgb or #rrggbb");
}

static bool check_description(const json_t *value, struct fault *err)
{
    return is_label(value, DESCRIPTION_MAX) ||
           fail(err, FAULT_INVALID, "it must be one line of 1 to %d bytes", DESCRIPTION_MAX);
}

static bool check_link(const json_t *link, struct fault *err)
{
    return json_check_keys(link, (const char *[]){"title", "url", NULL}, err) &&
           (is_label(json_object_get(link, "title"), LINK_TITLE_MAX) ||
            fail(err, FAULT_INVALID, "\"title\" must be one line of 1 to %d bytes",
                 LINK_TITLE_MAX)) &&
           check_url(json_object_get(link, "url"), err);
}

static bool check_links(const json_t *links, struct fault *err)
{
    if (!json_is_array(links) || json_array_size(links) > LINKS_MAX)
        return fail(err, FAULT_INVALID, "it must be a list of at most %d {\"title\", \"url\"}",
                    LINKS_MAX);
    for (size_t i = 0; i < json_array_size(links); i++)
        if (!check_link(json_array_get(links, i), err))
            return fail_at(err, "link %zu", i + 1);
    return true;
}

static bool read_rows(struct png_reader *reader, struct image image, struct fault *err)
{
    for (int32_t y = 0; y < image.area.north; y++) {
        const uint32_t *row = png_reader_row(reader, y, err);
        if (!row)
            return false;
        for (int32_t x = 0; x < image.area.east; x++)
            *image_at(image, x, image.area.north - 1 - y) = pixel_alpha(row[x]) ? row[x] : 0;
    }
    return true;
}

bool brand_picture_decode(const struct buffer *png, struct buffer *pixels, struct image *image,
                          struct fault *err)
{
    struct png_size size;
    struct png_reader *reader =
        png_reader_open_bytes("the picture", png->bytes, png->size, &size, err);
    bool ok = reader &&
              ((size.width <= BRAND_PICTURE_SIDE_MAX && size.height <= BRAND_PICTURE_SIDE_MAX) ||
               fail(err, FAULT_PAST_LIMIT, "the picture is %dx%d, and the limit is %dx%d",
                    size.width, size.height, BRAND_PICTURE_SIDE_MAX, BRAND_PICTURE_SIDE_MAX));
    if (ok) {
        *image = image_blank(pixels, (struct area){0, 0, size.width, size.height});
        ok = read_rows(reader, *image, err);
    }
    png_reader_close(reader);
    if (!ok && !fault_is_refusal(err->kind))
        err->kind = FAULT_INVALID;
    return ok;
}

static bool decode_data_url(const char *url, struct buffer *bytes, struct fault *err)
{
    const char *data = url && text_starts_with(url, DATA_URL) ? url + strlen(DATA_URL) : "";
    size_t length = strlen(data);
    return (length &&
            sodium_base642bin(buffer_reserve(bytes, length), length, data, length, " \r\n",
                              &bytes->size, NULL, sodium_base64_VARIANT_ORIGINAL) == 0 &&
            bytes->size) ||
           fail(err, FAULT_INVALID, "a picture is a PNG, written as \"" DATA_URL "...\"");
}

static bool parse_picture(const json_t *value, struct buffer *png, struct fault *err)
{
    struct buffer uploaded = {0}, pixels = {0};
    struct image image;
    bool ok = decode_data_url(json_string_value(value), &uploaded, err) &&
              brand_picture_decode(&uploaded, &pixels, &image, err);
    if (ok) {
        struct png_encoder *encoder = png_encoder_new();
        png_encode(encoder, image, png);
        png_encoder_free(encoder);
    }
    buffer_clear(&pixels);
    buffer_clear(&uploaded);
    return ok;
}

/* A client may send back what it has read, in which a picture is its address. */
static bool is_own_address(const json_t *value, const char *name)
{
    const char *text = json_string_value(value);
    return text && text_starts_with(text, name) && text_starts_with(text + strlen(name), ".png?v=");
}

bool branding_parse(const json_t *body, struct branding_patch *patch, struct fault *err)
{
    static const struct {
        const char *name;
        bool (*check)(const json_t *value, struct fault *err);
    } fields[] = {{"accent", check_accent},
                  {"description", check_description},
                  {"links", check_links},
                  {"site_url", check_url}};
    static const char *const keys[] = {"accent", "description", "links", "site_url",
                                       "logo",   "favicon",     NULL};
    bool resets_all = json_is_null(body);
    if (!resets_all && !json_check_keys(body, keys, err))
        return false;
    patch->fields = json_object();
    for (size_t i = 0; i < COUNT(fields); i++) {
        const json_t *value = resets_all ? body : json_object_get(body, fields[i].name);
        if (value && !json_is_null(value) && !fields[i].check(value, err))
            return fail_at(err, "\"%s\"", fields[i].name);
        if (value)
            json_object_set_new(patch->fields, fields[i].name, json_deep_copy(value));
    }
    for (enum brand_picture which = 0; which < BRAND_PICTURES; which++) {
        const char *name = brand_picture_names[which];
        const json_t *value = resets_all ? body : json_object_get(body, name);
        patch->pictures[which].is_set = value && !is_own_address(value, name);
        if (patch->pictures[which].is_set && !json_is_null(value) &&
            !parse_picture(value, &patch->pictures[which].png, err))
            return fail_at(err, "\"%s\"", name);
    }
    return true;
}
