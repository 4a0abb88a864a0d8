#include "core/source/colors.h"

#include "core/base/hash_table.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/param.h>

#define FILE_BYTES_MAX (16 * MIB)
#define SPACES " \t\r"

enum {
    WORDS_MAX = 6,
    UNKNOWN_KEPT = 4096,
    UNKNOWN_NAMED = 20,
    UNKNOWN_NAME_MAX = 100,
    WARNINGS_MAX = 5
};

struct entry {
    UT_hash_handle hh;
    int64_t value; /* a colour, or a count */
    enum tint tint;
    struct tints by_tint; /* A biome may have a line for each tint. */
    char name[];
};

struct colors {
    struct entry *known;
    text_list numbered; /* Forge's names by number, with NULL between them */
    int64_t stamp;
    const char *prefix;
    size_t prefix_length;

    pthread_mutex_t lock; /* guards `unknown` */
    struct entry *unknown;
};

struct colors *colors_new(void)
{
    struct colors *colors = NEW(struct colors);
    pthread_mutex_init(&colors->lock, NULL);
    return colors;
}

static void clear(struct entry **table)
{
    struct entry *entry = *table;
    HASH_CLEAR(hh, *table);
    for (struct entry *next; entry; entry = next) {
        next = entry->hh.next;
        free(entry);
    }
}

void colors_free(struct colors *colors)
{
    clear(&colors->known);
    clear(&colors->unknown);
    text_list_clear(&colors->numbered);
    free(colors);
}

void colors_imply_prefix(struct colors *colors, const char *prefix)
{
    colors->prefix = prefix;
    colors->prefix_length = strlen(prefix);
}

static size_t implied_length(const struct colors *colors, const char *name, size_t length)
{
    size_t implied = colors->prefix_length;
    return implied && length > implied && memcmp(name, colors->prefix, implied) == 0 ? implied : 0;
}

static struct entry *find(struct entry *table, const char *name, size_t length)
{
    struct entry *entry;
    HASH_FIND(hh, table, name, length, entry);
    return entry;
}

static struct entry *find_or_add(struct entry **table, const char *name, size_t length)
{
    struct entry *entry = find(*table, name, length);
    if (entry)
        return entry;
    entry = allocate_zeroed(1, sizeof *entry + length + 1);
    memcpy(entry->name, name, length);
    HASH_ADD(hh, *table, name, length, entry);
    return entry;
}

static bool parse_hexadecimal(const char *word, pixel *color)
{
    size_t digits = strspn(word, "0123456789abcdefABCDEF");
    unsigned long value = strtoul(word, NULL, 16);
    *color = pixel_rgb(value >> 16 & 255, value >> 8 & 255, value & 255);
    return digits == 6 && !word[digits];
}

/* A fifth number, which old files have, is passed over. */
static bool parse_color(char *const *words, size_t count, pixel *color)
{
    *color = 0;
    if (count == 1)
        return strcasecmp(words[0], "none") == 0 || parse_hexadecimal(words[0], color);
    int64_t channels[WORDS_MAX] = {0, 0, 0, 255};
    for (size_t i = 0; i < count; i++)
        if (!text_to_integer(words[i], &channels[i]) || channels[i] < 0 || channels[i] > 255)
            return false;
    *color = pixel_rgba(channels[0], channels[1], channels[2], channels[3]);
    return count >= 3;
}

const char *tint_name(enum tint tint)
{
    static const char *const names[] = {"", "grass", "foliage", "water"};
    return names[tint];
}

static enum tint parse_tint(const char *word)
{
    enum tint tint = TINT_COUNT - 1;
    while (tint != TINT_NONE && strcasecmp(word, tint_name(tint)) != 0)
        tint--;
    return tint;
}

static bool add_line(struct colors *colors, char *line)
{
    char *words[WORDS_MAX], *rest;
    size_t count = 0;
    for (char *word = strtok_r(line, SPACES, &rest); word && count < WORDS_MAX;
         word = strtok_r(NULL, SPACES, &rest)) {
        pixel ignored;
        if (count == 1 && *word == '#' && parse_hexadecimal(word + 1, &ignored))
            word++;
        bool has_comment = strchr(word, '#');
        word[strcspn(word, "#")] = '\0';
        if (*word)
            words[count++] = word;
        if (has_comment)
            break;
    }
    pixel color;
    enum tint tint = count > 2 ? parse_tint(words[count - 1]) : TINT_NONE;
    if (count < 2 || !parse_color(words + 1, count - 1 - (tint != TINT_NONE), &color))
        return count == 0;
    const char *name = words[0] + implied_length(colors, words[0], strlen(words[0]));
    struct entry *entry = find_or_add(&colors->known, name, strlen(name));
    entry->value = color;
    entry->tint = tint;
    if (tint)
        entry->by_tint.of[tint] = color;
    else
        entry->by_tint.of[TINT_GRASS] = entry->by_tint.of[TINT_FOLIAGE] = color;
    return true;
}

void colors_add_text(struct colors *colors, const char *text, const char *origin,
                     text_list *warnings)
{
    colors->stamp = stamp_mix(colors->stamp, text, strlen(text));
    char *copy =
        text_copy(text + (text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    const char *line_end = strchr(copy, '\n') ? "\n" : "\r";
    int number = 1, bad = 0;
    for (char *rest = copy; rest; number++)
        if (!add_line(colors, strsep(&rest, line_end)) && bad++ < WARNINGS_MAX)
            *list_add(warnings) = text_format("%s, line %d, is passed over: it is not a name and a "
                                              "colour, such as \"mod:stone 112 112 112\"",
                                              origin, number);
    free(copy);
}

bool colors_add_file(struct colors *colors, const char *path, text_list *warnings,
                     struct fault *err)
{
    struct buffer content = {0};
    bool ok =
        file_read(path, FILE_BYTES_MAX, &content, err) &&
        (strlen((const char *)content.bytes) == content.size ||
         fail(err, FAULT_INVALID, "%s is not plain text; if it is UTF-16, save it as UTF-8", path));
    if (ok)
        colors_add_text(colors, (const char *)content.bytes, path, warnings);
    buffer_clear(&content);
    return ok;
}

int64_t colors_stamp(const struct colors *colors)
{
    return colors->stamp;
}

bool colors_find_tinted(const struct colors *colors, const char *name, size_t length,
                        struct tinted_color *found)
{
    size_t implied = implied_length(colors, name, length);
    const struct entry *entry = find(colors->known, name + implied, length - implied);
    if (entry)
        *found = (struct tinted_color){(pixel)entry->value, entry->tint};
    return entry;
}

bool colors_find(const struct colors *colors, const char *name, size_t length, pixel *color)
{
    struct tinted_color found;
    if (!colors_find_tinted(colors, name, length, &found))
        return false;
    *color = found.tint ? color_tinted(found.color, usual_tints.of[found.tint]) : found.color;
    return true;
}

bool colors_find_biome(const struct colors *colors, const char *name, size_t length,
                       struct tints *tints)
{
    char marked[2 * UNKNOWN_NAME_MAX];
    char *end = stpcpy(marked, BIOME_PREFIX);
    if (colors->prefix && !memchr(name, ':', length))
        end = stpcpy(end, colors->prefix);
    end = length ? mempcpy(end, name, MIN(length, (size_t)(marked + sizeof marked - end))) : end;
    const struct entry *entry = find(colors->known, marked, end - marked);
    entry = entry ? entry : find(colors->known, name, length);
    for (enum tint tint = TINT_GRASS; entry && tint < TINT_COUNT; tint++)
        if (entry->by_tint.of[tint])
            tints->of[tint] = entry->by_tint.of[tint];
    return entry;
}

void colors_name_number(struct colors *colors, unsigned number, const char *name)
{
    while (colors->numbered.count <= number)
        *list_add(&colors->numbered) = NULL;
    text_replace(&colors->numbered.items[number], name);
    /* A sum does not depend on the order, which the game changes. */
    colors->stamp =
        (int64_t)((uint64_t)colors->stamp + (uint64_t)stamp_mix(number, name, strlen(name)));
}

const char *colors_name_of_number(const struct colors *colors, unsigned number)
{
    return number < colors->numbered.count ? colors->numbered.items[number] : NULL;
}

void colors_note_unknown(struct colors *colors, const char *name, size_t length, int64_t count)
{
    length = length < UNKNOWN_NAME_MAX ? length : UNKNOWN_NAME_MAX;
    pthread_mutex_lock(&colors->lock);
    if (HASH_COUNT(colors->unknown) < UNKNOWN_KEPT || find(colors->unknown, name, length))
        find_or_add(&colors->unknown, name, length)->value += count;
    pthread_mutex_unlock(&colors->lock);
}

static int compare_counts(const struct entry *a, const struct entry *b)
{
    return a->value != b->value ? (a->value < b->value) - (a->value > b->value)
                                : strcmp(a->name, b->name);
}

char *colors_sum_up_unknown(struct colors *colors)
{
    if (!colors->unknown)
        return NULL;
    HASH_SORT(colors->unknown, compare_counts);
    struct buffer summary = {0};
    unsigned named = 0;
    for (const struct entry *entry = colors->unknown; entry && named < UNKNOWN_NAMED;
         entry = entry->hh.next)
        buffer_printf(&summary, "%s%s (%" PRId64 ")", named++ ? ", " : "", entry->name,
                      entry->value);
    if (HASH_COUNT(colors->unknown) > named)
        buffer_printf(&summary, " and %u more", HASH_COUNT(colors->unknown) - named);
    buffer_append(&summary, "", 1);
    return (char *)summary.bytes;
}
