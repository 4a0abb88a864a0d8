#include "server/keyring.h"

#include "core/base/file.h"
#include "core/base/log.h"

#include <sodium.h>

enum {
    ADMIN_SECRET_MAX = 4096
};

struct keyring {
    struct token *admin;
};

static char *read_or_generate(const char *path, struct fault *err)
{
    struct buffer content = {0};
    if (file_exists(path)) {
        if (file_read(path, ADMIN_SECRET_MAX, &content, err))
            return (char *)content.bytes;
        buffer_clear(&content);
        return NULL;
    }
    char *secret = secret_new();
    if (file_write_secret(path, secret, err))
        return secret;
    free(secret);
    return NULL;
}

static char *find_admin_secret(const char *store_path, struct fault *err)
{
    const char *variable = getenv("CHUNKMAP_TOKEN");
    bool is_set = variable && *variable;
    char *origin = is_set ? text_copy("$CHUNKMAP_TOKEN") : text_format("%s.token", store_path);
    char *text = is_set ? text_copy(variable) : read_or_generate(origin, err);
    char *secret = text ? text_trim(text) : NULL;
    if (secret && !text_is_label(secret, ADMIN_SECRET_MAX)) {
        fault_set(err, FAULT_INVALID, "%s must hold the admin token, as one line of text", origin);
        text_replace(&secret, NULL);
    }
    if (secret)
        log_info("admin token: in %s", origin);
    free(text);
    free(origin);
    return secret;
}

struct keyring *keyring_open(const struct store *store, struct fault *err)
{
    char *secret = find_admin_secret(store->path, err);
    if (!secret)
        return NULL;
    struct keyring *keyring = NEW(struct keyring);
    keyring->admin = token_new(ROLE_ADMIN, secret);
    *list_add(&keyring->admin->layers) = text_copy("*");
    free(secret);
    return keyring;
}

void keyring_free(struct keyring *keyring)
{
    if (keyring)
        token_release(keyring->admin);
    free(keyring);
}

struct token *keyring_find(const struct keyring *keyring, const char *secret)
{
    struct secret_hash hash = secret_hash(secret);
    return sodium_memcmp(&hash, &keyring->admin->hash, sizeof hash) == 0 ? keyring->admin : NULL;
}
