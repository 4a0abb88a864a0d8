/* These routes serve the viewer's files, which are built into the binary. */
#include "server/routes/info/viewer.h"

#include "core/store/branding.h"
#include "server/maps/branding/page_head.h"
#include "server/routes/dispatch/access.h"

#include <pthread.h>
#include <sodium.h>

#define POLICY                                                                                     \
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "         \
    "form-action 'none'; script-src 'self' 'sha256-%s'%s"

extern const struct asset viewer_assets[];

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    for (size_t i = 0; i < COUNT(types); i++)
        if (text_has_ending(name, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

static const struct asset *find_asset(const char *name)
{
    const struct asset *asset = viewer_assets;
    while (asset->name && !text_equal(asset->name, name))
        asset++;
    return asset->name ? asset : NULL;
}

#define BASE64 sodium_base64_VARIANT_ORIGINAL
static char head_script_hash[sodium_base64_ENCODED_LEN(crypto_hash_sha256_BYTES, BASE64)];

/* The policy allows the one script that stands in the page itself by its hash. */
static void hash_head_script(void)
{
    const char *script = strstr(find_asset("index.html")->bytes, "<script>") + strlen("<script>");
    unsigned char hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const unsigned char *)script, strstr(script, "</script>") - script);
    sodium_bin2base64(head_script_hash, sizeof head_script_hash, hash, sizeof hash, BASE64);
}

/* Other sites may frame the map, but not the admin page, where a click changes things. */
static void add_policy(struct request *request, const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hash_head_script);
    char *policy = text_format(POLICY, head_script_hash,
                               text_equal(name, "admin.html") ? "; frame-ancestors 'none'" : "");
    reply_header(request, "Content-Security-Policy", policy);
    free(policy);
    reply_header(request, "Referrer-Policy", "no-referrer");
}

static bool send_asset(struct call *call, unsigned status, const char *name, struct fault *err)
{
    const struct asset *asset = find_asset(name);
    if (!asset)
        return fail(err, FAULT_NOT_FOUND, "the viewer has no file \"%.80s\"", name);
    reply_asset(&call->request, status, type_of(name), asset);
    add_policy(&call->request, name);
    return true;
}

/* The browser fetches the page's first reading beside its script, and so saves a round trip. The
 * addresses are those that api.js asks for without a token. */
static void add_preloads(struct call *call)
{
    if (call->map->public_layers.count && !access_has_token(call))
        reply_header(
            &call->request, MHD_HTTP_HEADER_LINK,
            "<info?event_id=1>; rel=preload; as=fetch; crossorigin, "
            "<markers?event_id=1&limit=10000&cursor=>; rel=preload; as=fetch; crossorigin");
}

static void read_page(struct call *call, struct reader *reader)
{
    struct buffer folder = {0};
    request_append_root(&call->request, &folder);
    buffer_printf(&folder, "/maps/%s/", call->map->id.text);
    buffer_append(&folder, "", 1);
    json_t *branding = branding_load(reader->db, call->map->game.text);
    struct buffer html = page_with_preview(find_asset("index.html")->bytes, map_name(call->map),
                                           branding, (const char *)folder.bytes);
    reply_page_take(&call->request, &html);
    add_policy(&call->request, "index.html");
    add_preloads(call);
    json_decref(branding);
    buffer_clear(&folder);
}

bool get_viewer(struct call *call, struct fault *err)
{
    return call_read(call, read_page, err);
}

bool get_minimap_page(struct call *call, struct fault *err)
{
    if (!send_asset(call, MHD_HTTP_OK, "minimap.html", err))
        return false;
    add_preloads(call);
    return true;
}

bool get_admin_page(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_OK, "admin.html", err);
}

bool send_missing_map_page(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_NOT_FOUND, "missing.html", err);
}

bool send_missing_route_page(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_NOT_FOUND, "no-route.html", err);
}

bool get_viewer_file(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_OK, call->captures[0], err);
}
