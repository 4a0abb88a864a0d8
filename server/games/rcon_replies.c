#include "server/games/rcon_replies.h"

#include "server/config/link_settings.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>

#define DATA_SIGN " has the following entity data:"
#define SCORE_SIGN " has "
#define SCORE_END " [" TRIGGER_OBJECTIVE "]"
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

struct entry {
    char *name;
    enum rcon_field field; /* This is what the value looks like, or RCON_FIELDS. */
    double numbers[4];
    char dimension[DIMENSION_MAX + 1];
};

typedef LIST(struct entry) entry_list;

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

static const char *parse_dimension(const char *text, struct entry *entry)
{
    size_t length = strspn(text, DIMENSION_CHARACTERS);
    if (!length || length > DIMENSION_MAX || text[length] != '"')
        return NULL;
    memcpy(entry->dimension, text, length);
    return text + length + 1;
}

/* Gives the value's end, or `text` if there is none. */
static const char *parse_value(const char *text, struct entry *entry)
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

static entry_list parse_entries(const char *reply)
{
    entry_list entries = {0};
    for (const char *sign; entries.count < ENTRIES_MAX && (sign = strstr(reply, DATA_SIGN));) {
        struct entry *entry = list_add(&entries);
        *entry = (struct entry){copy_name(reply, sign), .field = RCON_FIELDS};
        reply = parse_value(sign + strlen(DATA_SIGN), entry);
    }
    return entries;
}

static void clear_entries(entry_list *entries)
{
    list_each (entry, entries)
        free(entry->name);
    free(entries->items);
}

bool rcon_has_entries(const char *reply)
{
    return strstr(reply, DATA_SIGN);
}

static struct name uuid_of(const struct entry *entry)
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
    entry_list entries = parse_entries(reply);
    struct name id = entries.count == 1 && entries.items->field == RCON_UUID
                         ? uuid_of(entries.items)
                         : (struct name){0};
    clear_entries(&entries);
    return id;
}

/* Finds the entry in `others` that belongs with `own`. Namesakes keep their order, so they can be
 * paired unless one of them has come or gone. */
static const struct entry *find_partner(const entry_list *owns, const struct entry *own,
                                        const entry_list *others)
{
    size_t rank = 0, namesakes = 0, found = 0;
    const struct entry *partner = NULL;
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

/* Anyone may have left between two commands, so a reply without players is in order. Servers differ
 * in how they say that nobody is on at all. */
static bool is_understood(const char *reply, const entry_list *entries, enum rcon_field field)
{
    list_each (entry, entries)
        if (entry->field == field)
            return true;
    return !entries->count && !text_starts_with(reply, "Unknown") &&
           !text_starts_with(reply, "Found no elements");
}

/* An entry that is only part of a name has the same value in every reply, so it never joins. */
struct rcon_roster rcon_join_replies(char *const replies[RCON_FIELDS])
{
    struct rcon_roster roster = {.strange = RCON_FIELDS};
    entry_list entries[RCON_FIELDS];
    for (enum rcon_field field = 0; field < RCON_FIELDS; field++) {
        entries[field] = parse_entries(replies[field]);
        if (roster.strange == RCON_FIELDS && !is_understood(replies[field], &entries[field], field))
            roster.strange = field;
    }
    list_each (own, &entries[RCON_POSITION]) {
        const struct entry *parts[RCON_FIELDS];
        bool is_whole = true;
        for (enum rcon_field field = 0; is_whole && field < RCON_FIELDS; field++) {
            parts[field] = find_partner(&entries[RCON_POSITION], own, &entries[field]);
            is_whole = parts[field] && parts[field]->field == field;
        }
        if (!is_whole)
            continue;
        struct sighting *player = list_add(&roster.players);
        /* The game's z runs south, and so does a yaw of 0. Subtracting avoids a y of -0. */
        *player = (struct sighting){uuid_of(parts[RCON_UUID]), .x = own->numbers[0],
                                    .y = 0 - own->numbers[2], .height = own->numbers[1],
                                    .heading = parts[RCON_ROTATION]->numbers[0] + 180};
        memcpy(player->dimension, parts[RCON_DIMENSION]->dimension, sizeof player->dimension);
        set_plain_name(player, own->name);
        *list_add(&roster.names) = text_copy(own->name);
    }
    for (enum rcon_field field = 0; field < RCON_FIELDS; field++)
        clear_entries(&entries[field]);
    return roster;
}

void rcon_roster_clear(struct rcon_roster *roster)
{
    free(roster->players.items);
    text_list_clear(&roster->names);
}

score_list rcon_parse_scores(const char *reply)
{
    score_list scores = {0};
    for (const char *sign = reply;
         scores.count < ENTRIES_MAX && (sign = strstr(sign, SCORE_SIGN));) {
        char *end;
        long long value = strtoll(sign + strlen(SCORE_SIGN), &end, 10);
        if (!text_starts_with(end, SCORE_END) || value < INT32_MIN || value > INT32_MAX) {
            sign++;
            continue;
        }
        *list_add(&scores) = (struct rcon_score){copy_name(reply, sign), (int32_t)value};
        sign = reply = end + strlen(SCORE_END);
    }
    return scores;
}

void score_list_clear(score_list *scores)
{
    list_each (score, scores)
        free(score->name);
    free(scores->items);
    *scores = (score_list){0};
}
