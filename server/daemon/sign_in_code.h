/* A sign-in's code is its serial number, enciphered for its game, and a check digit. So codes never
 * collide and cannot be foreseen, and a typing mistake does not hit another's. */
#pragma once

#include <sodium.h>
#include <stdbool.h>

enum {
    SIGN_IN_SERIALS = 100000000 /* Codes repeat after this many. */
};

struct code_key {
    unsigned char bytes[crypto_shorthash_KEYBYTES];
};

uint32_t sign_in_code(const struct code_key *key, const char *game, uint32_t serial);
/* Gives false if the check digit is wrong. */
bool sign_in_serial(const struct code_key *key, const char *game, uint32_t code, uint32_t *serial);
