#include "server/daemon/sign_ins.h"

#include "core/base/clock.h"
#include "server/daemon/sign_in_code.h"
#include "server/daemon/token.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#define LIFETIME (SIGN_IN_SECONDS * SECOND)

/* Each player may try this many codes within a lifetime. */
enum {
    WRONG_CODES_MAX = 10,
    CODES_MAX = 100,
    ATTEMPTS_MAX = 10000 /* of all players */
};

/* A code that a player has typed. */
struct attempt {
    struct name game;
    struct voucher voucher;
    uint64_t serial; /* 0 for a wrong code */
    micros time;
    uint64_t next_serial; /* that of the first sign-in to begin after it */
    bool is_taken, is_void;
};

/* A right code that a player typed while they were locked out. */
struct refusal {
    uint64_t serial;
    micros time;
};

/* The first serial number that was given out in a second. */
struct batch {
    uint64_t first;
    micros time;
};

struct sign_ins {
    struct code_key code_key;
    char *secret_key;

    pthread_mutex_t lock; /* guards everything below */
    uint64_t next_serial;
    LIST(struct batch) batches; /* oldest first, as are the next */
    LIST(struct attempt) attempts;
    LIST(struct refusal) refusals;
};

struct sign_ins *sign_ins_new(void)
{
    struct sign_ins *sign_ins = NEW(struct sign_ins);
    randombytes_buf(&sign_ins->code_key, sizeof sign_ins->code_key);
    sign_ins->secret_key = secret_new();
    sign_ins->next_serial = 1;
    pthread_mutex_init(&sign_ins->lock, NULL);
    return sign_ins;
}

void sign_ins_free(struct sign_ins *sign_ins)
{
    if (!sign_ins)
        return;
    free(sign_ins->secret_key);
    free(sign_ins->batches.items);
    free(sign_ins->attempts.items);
    free(sign_ins->refusals.items);
    free(sign_ins);
}

#define DROP_EXPIRED(list, now)                                                                    \
    do {                                                                                           \
        size_t expired = 0;                                                                        \
        while (expired < (list)->count && (list)->items[expired].time + LIFETIME <= (now))         \
            expired++;                                                                             \
        if (expired)                                                                               \
            memmove((list)->items, (list)->items + expired,                                        \
                    ((list)->count -= expired) * sizeof *(list)->items);                           \
    } while (0)

/* A code expires no later than the attempt that used it, so it is never used twice. */
static void lock_and_expire(struct sign_ins *sign_ins)
{
    pthread_mutex_lock(&sign_ins->lock);
    micros now = clock_now();
    DROP_EXPIRED(&sign_ins->batches, now);
    DROP_EXPIRED(&sign_ins->attempts, now);
    DROP_EXPIRED(&sign_ins->refusals, now);
}

static bool is_waiting(const struct sign_ins *sign_ins, uint64_t serial)
{
    return sign_ins->batches.count && serial >= sign_ins->batches.items[0].first &&
           serial < sign_ins->next_serial;
}

static struct sign_in sign_in_of(const struct sign_ins *sign_ins, const char *game, uint64_t serial)
{
    struct sign_in sign_in;
    char *subject = text_format("%s %" PRIu64, game, serial),
         *proof = secret_derive(sign_ins->secret_key, subject);
    /* The secret holds the serial number only enciphered, so it does not tell how many sign in. */
    uint32_t code = sign_in_code(&sign_ins->code_key, game, serial % SIGN_IN_SERIALS);
    snprintf(sign_in.code, sizeof sign_in.code, "%" PRIu32, code);
    snprintf(sign_in.secret, sizeof sign_in.secret, "%s.%s", sign_in.code, proof);
    free(proof);
    free(subject);
    return sign_in;
}

struct sign_in sign_ins_begin(struct sign_ins *sign_ins, const char *game)
{
    lock_and_expire(sign_ins);
    uint64_t serial = sign_ins->next_serial++;
    size_t batches = sign_ins->batches.count;
    if (!batches || sign_ins->batches.items[batches - 1].time + SECOND <= clock_now())
        *list_add(&sign_ins->batches) = (struct batch){serial, clock_now()};
    pthread_mutex_unlock(&sign_ins->lock);
    return sign_in_of(sign_ins, game, serial);
}

bool sign_ins_are_pending(struct sign_ins *sign_ins)
{
    lock_and_expire(sign_ins);
    bool are = sign_ins->batches.count;
    pthread_mutex_unlock(&sign_ins->lock);
    return are;
}

/* Gives the latest serial number that has the code, or 0. */
static uint64_t serial_of(const struct sign_ins *sign_ins, const char *game, const char *code)
{
    int64_t number;
    uint32_t serial;
    if (!text_to_integer(code, &number) || number <= 0 || number > UINT32_MAX ||
        !sign_in_serial(&sign_ins->code_key, game, (uint32_t)number, &serial))
        return 0;
    uint64_t last = sign_ins->next_serial - 1,
             age = (last + SIGN_IN_SERIALS - serial) % SIGN_IN_SERIALS;
    return age < last ? last - age : 0;
}

static struct attempt *find_vouched(const struct sign_ins *sign_ins, const char *game,
                                    uint64_t serial)
{
    list_each (attempt, &sign_ins->attempts)
        if (serial && attempt->serial == serial && name_is(&attempt->game, game))
            return attempt;
    return NULL;
}

static bool check_attempts(const struct sign_ins *sign_ins, const char *game, const char *player,
                           struct fault *err)
{
    int tried = 0, wrong = 0;
    list_each (attempt, &sign_ins->attempts)
        if (name_is(&attempt->voucher.player, player) && name_is(&attempt->game, game)) {
            tried++;
            wrong += !attempt->serial;
        }
    return (wrong < WRONG_CODES_MAX && tried < CODES_MAX &&
            sign_ins->attempts.count < ATTEMPTS_MAX) ||
           fail(err, FAULT_BUSY, "too many codes have been tried; try again in %d minutes",
                SIGN_IN_SECONDS / 60);
}

static bool was_refused(const struct sign_ins *sign_ins, uint64_t serial)
{
    list_each (refusal, &sign_ins->refusals)
        if (refusal->serial == serial)
            return true;
    return false;
}

static bool vouch(struct sign_ins *sign_ins, const char *game, const char *code,
                  struct voucher voucher, struct fault *err)
{
    uint64_t serial = serial_of(sign_ins, game, code);
    if (!check_attempts(sign_ins, game, voucher.player.text, err)) {
        if (is_waiting(sign_ins, serial) && sign_ins->refusals.count < ATTEMPTS_MAX &&
            !was_refused(sign_ins, serial))
            *list_add(&sign_ins->refusals) = (struct refusal){serial, clock_now()};
        return false;
    }
    const struct attempt *earlier = find_vouched(sign_ins, game, serial);
    bool is_good = !earlier && is_waiting(sign_ins, serial);
    /* A game may report one line twice, which is no guess. */
    if (!earlier || !name_is(&earlier->voucher.player, voucher.player.text))
        *list_add(&sign_ins->attempts) =
            (struct attempt){name_of(game), voucher, is_good ? serial : 0, clock_now(),
                             .next_serial = sign_ins->next_serial};
    return is_good ||
           fail(err, FAULT_NOT_FOUND,
                "that code is unknown, used or expired; get a new one from the map's page");
}

bool sign_ins_vouch(struct sign_ins *sign_ins, const char *game, const char *code,
                    const char *player, const char *name, struct fault *err)
{
    struct voucher voucher = {0};
    if (!player_id_parse(&voucher.player, player, err))
        return false;
    char *title = text_shorten(name ? name : "", PLAYER_TITLE_MAX);
    snprintf(voucher.name, sizeof voucher.name, "%s", title);
    free(title);
    lock_and_expire(sign_ins);
    bool ok = vouch(sign_ins, game, code, voucher, err);
    pthread_mutex_unlock(&sign_ins->lock);
    return ok;
}

/* Gives the serial number of the sign-in whose secret it is, or 0. */
static uint64_t serial_of_secret(const struct sign_ins *sign_ins, const char *game,
                                 const char *secret)
{
    char *code = must(strndup(secret, strcspn(secret, ".")));
    uint64_t serial = serial_of(sign_ins, game, code);
    free(code);
    struct secret_hash shown = secret_hash(secret),
                       right = secret_hash(sign_in_of(sign_ins, game, serial).secret);
    return sodium_memcmp(&shown, &right, sizeof shown) == 0 ? serial : 0;
}

/* A wrong code does not say which sign-in it was meant for, so all that were waiting hear of it. */
static enum sign_in_problem find_problem(const struct sign_ins *sign_ins, const char *game,
                                         uint64_t serial)
{
    if (was_refused(sign_ins, serial))
        return PROBLEM_LOCKED_OUT;
    list_each (attempt, &sign_ins->attempts)
        if (!attempt->serial && serial < attempt->next_serial && name_is(&attempt->game, game))
            return PROBLEM_WRONG_CODE;
    return PROBLEM_NONE;
}

bool sign_ins_collect(struct sign_ins *sign_ins, const char *game, const char *secret, bool takes,
                      struct voucher *voucher, struct fault *err)
{
    lock_and_expire(sign_ins);
    uint64_t serial = serial_of_secret(sign_ins, game, secret);
    struct attempt *attempt = find_vouched(sign_ins, game, serial);
    bool is_open = attempt ? !attempt->is_taken && !attempt->is_void : is_waiting(sign_ins, serial);
    *voucher = attempt ? attempt->voucher
                       : (struct voucher){.problem = find_problem(sign_ins, game, serial)};
    if (attempt)
        attempt->is_taken |= takes;
    pthread_mutex_unlock(&sign_ins->lock);
    return is_open ||
           fail(err, FAULT_NOT_FOUND,
                "this sign-in is unknown, used or expired; POST /sign-in begins a new one");
}

void sign_ins_give_back(struct sign_ins *sign_ins, const char *game, const char *secret)
{
    lock_and_expire(sign_ins);
    struct attempt *attempt =
        find_vouched(sign_ins, game, serial_of_secret(sign_ins, game, secret));
    if (attempt)
        attempt->is_taken = false;
    pthread_mutex_unlock(&sign_ins->lock);
}

void sign_ins_cancel(struct sign_ins *sign_ins, const char *game, const char *player)
{
    lock_and_expire(sign_ins);
    list_each (attempt, &sign_ins->attempts)
        attempt->is_void |=
            name_is(&attempt->game, game) && name_is(&attempt->voucher.player, player);
    pthread_mutex_unlock(&sign_ins->lock);
}
