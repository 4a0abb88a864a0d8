#include "server/games/rcon_replies.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>

#define DATA_SIGN " has the following entity data:"
#define SCORE_SIGN " has "
#define COLOR_SIGN "\xc2\xa7"
#define DIMENSION_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_.-:/"

enum {
    PACKET_MAX = 1 << 16,
    ENTRIES_MAX = 5000
};

bool rcon_parse_packet(const void *bytes, size_t size, struct rcon_packet *packet)
{
    uint32_t head[3];
    *packet = (struct rcon_packet){0};
    if (size < sizeof head)
        return true;
    memcpy(head, bytes, sizeof head);
    size_t whole = (size_t)le32toh(head[0]) + sizeof head[0];
    if (whole < RCON_HEAD_BYTES + RCON_TAIL_BYTES || whole > PACKET_MAX)
        return false;
    if (size >= whole)
        *packet = (struct rcon_packet){whole, (int32_t)le32toh(head[1]), (int32_t)le32toh(head[2]),
                                       (const char *)bytes + RCON_HEAD_BYTES,
                                       whole - RCON_HEAD_BYTES - RCON_TAIL_BYTES};
    return true;
}

/* Gives the end of a list like "1.5d, -2.0E2d]", or NULL. */
static const char *parse_numbers(const char *text, const char *unit, int count, double *numbers)
{
    for (int i = 0; i < count; i++) {
        char *end;
        text += strspn(text, " ");
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || !text_starts_with(end, unit))
            return NULL;
        text = end + strlen(unit);
        if (*text++ != (i + 1 < count ? ',' : ']'))
            return NULL;
    }
    return text;
}

static const char *parse_dimension(const char *text, struct rcon_entry *entry)
{
    size_t length = strspn(text, DIMENSION_CHARACTERS);
    if (!length || length > DIMENSION_MAX || text[length] != '"')
        return NULL;
    memcpy(entry->dimension, text, length);
    return text + length + 1;
}

/* Gives the value's end, or `text` if there is none. */
static const char *parse_value(const char *text, struct rcon_entry *entry)
{
    const char *end = NULL;
    if (text_starts_with(text, " [I;") && (end = parse_numbers(text + 4, "", 4, entry->numbers)))
        entry->field = RCON_UUID;
    else if (text_starts_with(text, " [") &&
             (end = parse_numbers(text + 2, "d", 3, entry->numbers)))
        entry->field = RCON_POSITION;
    else if (text_starts_with(text, " [") &&
             (end = parse_numbers(text + 2, "f", 2, entry->numbers)))
        entry->field = RCON_ROTATION;
    else if (text_starts_with(text, " \"") && (end = parse_dimension(text + 2, entry)))
        entry->field = RCON_DIMENSION;
    return end ? end : text;
}

/* Some servers put a line's end between entries. */
static char *copy_name(const char *start, const char *end)
{
    start += strspn(start, "\r\n");
    return must(strndup(start, start < end ? (size_t)(end - start) : 0));
}

void rcon_entries_clear(rcon_entries *entries)
{
    list_each (entry, entries)
        free(entry->name);
    free(entries->items);
    *entries = (rcon_entries){0};
}

/* Servers differ in how they say that nobody is selected, so only refusals are looked for. */
static bool is_refusal(const char *reply)
{
    return !text_starts_with(reply, "Unknown dimension") &&
           (strstr(reply, "<--[HERE]") || text_starts_with(reply, "Unknown") ||
            text_starts_with(reply, "Incorrect argument") ||
            text_starts_with(reply, "Found no elements"));
}

bool rcon_parse_entries(const char *reply, enum rcon_field field, rcon_entries *entries)
{
    bool has_field = false;
    rcon_entries_clear(entries);
    for (const char *sign; entries->count < ENTRIES_MAX && (sign = strstr(reply, DATA_SIGN));) {
        struct rcon_entry *entry = list_add(entries);
        *entry = (struct rcon_entry){copy_name(reply, sign), .field = RCON_FIELDS};
        reply = parse_value(sign + strlen(DATA_SIGN), entry);
        has_field |= entry->field == field;
    }
    return entries->count ? has_field : !is_refusal(reply);
}

bool rcon_names_equal(const rcon_entries *a, const rcon_entries *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = text_equal(a->items[i].name, b->items[i].name);
    return equal;
}

static void cut_down_to(char *name, const char *other)
{
    size_t length = strlen(name), kept = strlen(other);
    if (kept < length && text_equal(name + length - kept, other))
        memcpy(name, other, kept + 1);
}

void rcon_mend_first_names(rcon_entries *a, rcon_entries *b)
{
    if (!a->count || a->count != b->count)
        return;
    cut_down_to(a->items->name, b->items->name);
    cut_down_to(b->items->name, a->items->name);
}

static struct name uuid_of(const struct rcon_entry *entry)
{
    uint32_t words[4];
    struct name id = {0};
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = (uint32_t)(int32_t)fmax(INT32_MIN, fmin(entry->numbers[i], INT32_MAX));
    snprintf(id.text, sizeof id.text, "%08x-%04x-%04x-%04x-%04x%08x", words[0], words[1] >> 16,
             words[1] & 0xffff, words[2] >> 16, words[2] & 0xffff, words[3]);
    return id;
}

struct name rcon_only_uuid(const char *reply)
{
    rcon_entries entries = {0};
    struct name id = rcon_parse_entries(reply, RCON_UUID, &entries) && entries.count == 1
                         ? uuid_of(entries.items)
                         : (struct name){0};
    rcon_entries_clear(&entries);
    return id;
}

/* Finds the entry in `others` that belongs with `own`. Namesakes keep their order, so they can be
 * paired unless one of them has come or gone. */
static const struct rcon_entry *find_partner(const rcon_entries *owns, const struct rcon_entry *own,
                                             const rcon_entries *others)
{
    size_t rank = 0, namesakes = 0, found = 0;
    const struct rcon_entry *partner = NULL;
    list_each (entry, owns)
        if (text_equal(entry->name, own->name)) {
            namesakes++;
            rank += entry < own;
        }
    list_each (entry, others)
        if (text_equal(entry->name, own->name) && found++ == rank)
            partner = entry;
    return found == namesakes ? partner : NULL;
}

static void set_plain_name(struct sighting *player, const char *name)
{
    char *plain = text_copy(name), *end = plain;
    for (; *name; name++)
        if (text_starts_with(name, COLOR_SIGN) && name[2])
            name += 2;
        else
            *end++ = *name;
    sighting_set_name(player, plain, (size_t)(end - plain));
    free(plain);
}

/* An entry that is only part of a name has the same value in every reply, so it never joins. */
sighting_list rcon_join(const rcon_entries *positions, const rcon_entries *uuids,
                        const rcon_entries *rotations)
{
    sighting_list players = {0};
    list_each (own, positions) {
        const struct rcon_entry *uuid = find_partner(positions, own, uuids),
                                *rotation = find_partner(positions, own, rotations);
        if (own->field != RCON_POSITION || !uuid || uuid->field != RCON_UUID)
            continue;
        struct sighting *player = list_add(&players);
        /* The game's z runs south, and so does a yaw of 0. Subtracting avoids a y of -0. */
        *player = (struct sighting){uuid_of(uuid), .x = own->numbers[0], .y = 0 - own->numbers[2],
                                    .height = own->numbers[1], .heading = NAN};
        if (rotation && rotation->field == RCON_ROTATION)
            player->heading = rotation->numbers[0] + 180;
        set_plain_name(player, own->name);
    }
    return players;
}

long rcon_parse_count(const char *reply)
{
    const char *passed = strstr(reply, "Test passed");
    const char *digits = passed ? strpbrk(passed, "0123456789") : NULL;
    return digits ? strtol(digits, NULL, 10) : strstr(reply, "Test failed") ? 0 : -1;
}

/* An entry is like "NAME has 123456 [map]", where the objective may have any display name. */
score_list rcon_parse_scores(const char *reply)
{
    score_list scores = {0};
    for (; scores.count < ENTRIES_MAX && (reply = strstr(reply, SCORE_SIGN)); reply++) {
        char *end;
        long long value = strtoll(reply + strlen(SCORE_SIGN), &end, 10);
        if (text_starts_with(end, " [") && value > 0 && value <= INT32_MAX)
            *list_add(&scores) = (int32_t)value;
    }
    return scores;
}
