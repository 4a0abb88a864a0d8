#include "core/store/token.h"

#include <sodium.h>

enum {
    SECRET_BYTES = 32
};

static char *spell(const unsigned char *bytes, size_t size)
{
    size_t length = sodium_base64_encoded_len(size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    return sodium_bin2base64(allocate(length), length, bytes, size,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

char *secret_new(void)
{
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return spell(bytes, sizeof bytes);
}

struct secret_hash secret_hash(const char *secret)
{
    struct secret_hash hash;
    crypto_generichash(hash.bytes, sizeof hash.bytes, (const unsigned char *)secret, strlen(secret),
                       NULL, 0);
    return hash;
}

struct token *token_new(enum role role, const char *secret)
{
    struct token *token = NEW(struct token);
    token->references = 1;
    token->hash = secret_hash(secret);
    token->role = role;
    return token;
}

struct token *token_retain(struct token *token)
{
    if (token)
        token->references++;
    return token;
}

void token_release(struct token *token)
{
    if (!token || --token->references)
        return;
    text_list_clear(&token->layers);
    free(token);
}
