#include "server/generator/template.h"

#include "core/base/json.h"
#include "server/http/target.h"

#include <curl/curl.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define RESERVED " !\"#$&'()*+,/:;<=>?@[\\]^`{|}"

enum placeholder {
    LEVEL,
    X,
    Y,
    WEST,
    SOUTH,
    EAST,
    NORTH,
    KEY,
    PLACEHOLDERS
};

static const char *const placeholders[PLACEHOLDERS] = {"{level}", "{x}",    "{y}",     "{west}",
                                                       "{south}", "{east}", "{north}", "{key}"};

static enum placeholder placeholder_at(const char *text)
{
    enum placeholder found = 0;
    while (found < PLACEHOLDERS && !text_starts_with(text, placeholders[found]))
        found++;
    return found;
}

bool template_is_url(const char *text)
{
    text += strspn(text, " \t");
    size_t scheme = strspn(text, LETTERS);
    return scheme && text_starts_with(text + scheme, "://");
}

/* Gives the length of the scheme, the user info, the host and the port. */
static size_t authority_length(const char *template)
{
    const char *slashes = strstr(template, "://");
    return slashes ? slashes + 3 - template + strcspn(slashes + 3, "/?#") : 0;
}

static char *fill_edge(double units)
{
    json_t *number = json_plain_number(units);
    char *text = json_text(number), *encoded = percent_encode(text, RESERVED);
    free(text);
    json_decref(number);
    return encoded;
}

static char *fill_placeholder(enum placeholder placeholder, const struct tile_request *request)
{
    struct tile_id tile = request->tile;
    struct extent edges =
        area_to_extent(window_footprint(tile_window(tile, 0)), request->season.scale);
    if (placeholder == KEY)
        return percent_encode(request->season.content_key, RESERVED);
    if (placeholder < WEST)
        return text_format("%d", (int[]){tile.level, tile.x, tile.y}[placeholder]);
    return fill_edge(
        (double[]){edges.west, edges.south, edges.east, edges.north}[placeholder - WEST]);
}

char *template_fill(const char *template, const struct tile_request *request)
{
    struct buffer url = {0};
    while (*template) {
        enum placeholder placeholder = placeholder_at(template);
        if (placeholder == PLACEHOLDERS) {
            buffer_append(&url, template ++, 1);
            continue;
        }
        char *value = fill_placeholder(placeholder, request);
        buffer_append_text(&url, value);
        free(value);
        template += strlen(placeholders[placeholder]);
    }
    buffer_append(&url, "", 1);
    return (char *)url.bytes;
}

static bool check_placeholders(const char *template, struct fault *err)
{
    bool has[PLACEHOLDERS] = {0};
    for (const char *brace = template; (brace = strpbrk(brace, "{}"));) {
        enum placeholder placeholder = placeholder_at(brace);
        if (brace < template + authority_length(template))
            return fail(err, FAULT_INVALID, "placeholders go in the URL's path or query");
        if (placeholder == PLACEHOLDERS)
            return fail(err, FAULT_INVALID,
                        "the brace at character %td of the URL starts none of {level}, {x}, {y}, "
                        "{west}, {south}, {east}, {north} and {key}%s",
                        brace - template + 1,
                        text_starts_with(brace, "{z}")
                            ? "; in place of {z} there is {level}, where 0 is the finest"
                            : "");
        has[placeholder] = true;
        brace += strlen(placeholders[placeholder]);
    }
    bool has_side = has[LEVEL] || (has[WEST] && has[EAST]) || (has[SOUTH] && has[NORTH]);
    return (has_side && (has[X] || has[WEST] || has[EAST]) &&
            (has[Y] || has[SOUTH] || has[NORTH])) ||
           fail(err, FAULT_INVALID,
                "the URL must name a tile: by {level}, {x} and {y}, or by {west}, {south}, {east} "
                "and {north}");
}

bool template_check(const char *template, struct fault *err)
{
    if (strncasecmp(template, "http://", 7) != 0 && strncasecmp(template, "https://", 8) != 0)
        return fail(err, FAULT_INVALID, "a generator's URL starts with http:// or https://");
    if (strchr(template, '#'))
        return fail(err, FAULT_INVALID, "what follows a # is never sent; write it as %%23");
    if (strstr(template, "://")[3] == '/')
        return fail(err, FAULT_INVALID, "the URL has no host");
    if (!check_placeholders(template, err))
        return false;
    char *sample = template_fill(template, &(struct tile_request){.season.scale = 1});
    CURLU *url = must(curl_url());
    CURLUcode code = curl_url_set(url, CURLUPART_URL, sample, 0);
    curl_url_cleanup(url);
    free(sample);
    return !code ||
           fail(err, FAULT_INVALID,
                "the URL is malformed (%s); percent-encode spaces, and signs in a password",
                curl_url_strerror(code));
}

/* In an unsound template, what looks like the host may be part of a password. */
char *template_origin(const char *template)
{
    struct fault ignored;
    if (!template_check(template, &ignored))
        return text_copy("a generator");
    const char *host = strstr(template, "://") + 3, *end = template + authority_length(template);
    const char *sign = memrchr(host, '@', end - host), *shown = sign ? sign + 1 : host;
    return text_format("%.*s%.*s", (int)(host - template), template, (int)(end - shown), shown);
}
