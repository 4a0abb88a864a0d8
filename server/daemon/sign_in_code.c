#include "server/daemon/sign_in_code.h"

#include "core/layer/name.h"

/* The cipher is a Feistel network on two halves of four digits, since no library has one for
 * numbers that are short enough to type. */
enum {
    HALF = 10000,
    ROUNDS = 10
};

static uint32_t round_value(const struct code_key *key, const char *game, uint32_t round,
                            uint32_t half)
{
    char *input = text_format("%s %u %u", game, round, half);
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, (unsigned char *)input, strlen(input), key->bytes);
    free(input);
    return hash % HALF;
}

/* Luhn's digit catches any one wrong digit, and nearly any two that are swapped. */
static uint32_t check_digit(uint32_t number)
{
    uint32_t sum = 0;
    for (bool doubles = true; number; number /= 10, doubles = !doubles) {
        uint32_t digit = number % 10 << doubles;
        sum += digit / 10 + digit % 10;
    }
    return (10 - sum % 10) % 10;
}

uint32_t sign_in_code(const struct code_key *key, const char *game, uint32_t serial)
{
    uint32_t halves[2] = {serial / HALF, serial % HALF};
    for (uint32_t round = 0; round < ROUNDS; round++)
        halves[round % 2] =
            (halves[round % 2] + round_value(key, game, round, halves[1 - round % 2])) % HALF;
    uint32_t number = halves[0] * HALF + halves[1];
    return number * 10 + check_digit(number);
}

bool sign_in_serial(const struct code_key *key, const char *game, uint32_t code, uint32_t *serial)
{
    uint32_t number = code / 10, halves[2] = {number / HALF % HALF, number % HALF};
    for (uint32_t round = ROUNDS; round-- > 0;)
        halves[round % 2] =
            (halves[round % 2] + HALF - round_value(key, game, round, halves[1 - round % 2])) %
            HALF;
    *serial = halves[0] * HALF + halves[1];
    return number < SIGN_IN_SERIALS && code % 10 == check_digit(number);
}
