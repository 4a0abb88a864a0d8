#include "server/games/telnet_lines.h"

#include "core/source/7dtd/save.h"

#include <stdio.h>
#include <sys/param.h>

#define DIGITS "0123456789"
#define PROMPT "Please enter password:"
#define REFUSAL "Password incorrect, please enter password:"
#define CROSS_ID ", crossid="
#define ENTITY_ID "', entity id '"
#define POSITION ", pos=("

enum {
    LINE_MAX_BYTES = 16384
};

/* Moves `*text` past `start`, if it begins with that. */
static bool skip(const char **text, const char *start)
{
    bool is_there = text_starts_with(*text, start);
    *text += is_there ? strlen(start) : 0;
    return is_there;
}

static bool take_integer(const char **text, int64_t *value)
{
    size_t digits = strspn(*text, DIGITS);
    *value = digits ? strtoll(*text, NULL, 10) : 0;
    *text += digits;
    return digits;
}

/* Gives the id as the save's files have it, or "" for a text like "<unknown>". On a LAN it holds
 * the player's name, with any spaces and letters. */
static struct name id_between(const char *start, const char *end)
{
    struct name id = {0};
    struct fault ignored;
    char *word = must(strndup(start, (size_t)(end - start)));
    if (text_starts_with(word, "Local_"))
        id = name_of(player_of_layer(player_layer(word).text, PRIVATE_PREFIX));
    else
        player_id_parse(&id, word, &ignored);
    free(word);
    return id;
}

static bool take_vector(const char **text, double values[3])
{
    char *inside = must(strndup(*text, strcspn(*text, ")")));
    bool ok = text_to_numbers(inside, values, 3);
    *text += strlen(inside);
    free(inside);
    return ok && skip(text, ")");
}

/* The id runs to `end` if that is not NULL, or else to a comma. */
static struct name find_id(const char *fields, const char *key, const char *end)
{
    const char *value = fields ? strstr(fields, key) : NULL;
    if (!value || !skip(&value, key))
        return (struct name){0};
    return id_between(value, end && end >= value ? end : value + strcspn(value, ","));
}

static const char *find_last(const char *text, const char *part)
{
    const char *last = NULL;
    for (; (text = strstr(text, part)); text++)
        last = text;
    return last;
}

static enum telnet_line_kind parse_row(const char *text, struct telnet_line *line)
{
    const char *name_end = find_last(text, POSITION), *fields = name_end;
    double position[3], rotation[3];
    if (!fields || !skip(&fields, POSITION) || !take_vector(&fields, position) ||
        !skip(&fields, ", rot=(") || !take_vector(&fields, rotation))
        return TELNET_OTHER;
    int64_t number;
    if (!take_integer(&text, &number) || !skip(&text, ". id=") ||
        !take_integer(&text, &line->speaker.entity) || !skip(&text, ", ") || text > name_end)
        return TELNET_BROKEN_ROW;
    const char *own_end = find_last(fields, CROSS_ID);
    struct name own = find_id(fields, ", pltfmid=", own_end),
                cross = find_id(own_end, CROSS_ID, NULL);
    line->speaker.platform_id = own.text[0] ? own : find_id(fields, ", steamid=", NULL);
    line->player =
        (struct sighting){cross.text[0] ? cross : line->speaker.platform_id, .x = position[0],
                          .y = position[2], .height = position[1], .heading = rotation[1]};
    sighting_set_name(&line->player, text, (size_t)(name_end - text));
    return TELNET_ROW;
}

/* `said` is "/map CODE", perhaps after "'NAME':". */
static bool parse_code(const char *said, struct telnet_line *line)
{
    const char *name_end = *said == '\'' ? find_last(said, "':") : NULL;
    said = name_end ? name_end + 2 : said;
    said += strspn(said, " ");
    if (strncasecmp(said, "/map ", 5) != 0)
        return false;
    said += 5 + strspn(said + 5, " ");
    int digits = (int)strspn(said, DIGITS);
    snprintf(line->code, sizeof line->code, "%.*s", MIN(digits, CODE_DIGITS_MAX), said);
    return digits && digits <= CODE_DIGITS_MAX && !said[digits + strspn(said + digits, " ")];
}

static bool parse_chat(const char *text, struct telnet_line *line)
{
    if (strpbrk(text, "\r\n"))
        return false;
    if (skip(&text, "Chat handled by mod '")) {
        const char *mod_end = strstr(text, "': ");
        text = mod_end ? mod_end + 3 : "";
    }
    const char *id_end = skip(&text, "Chat (from '") ? strstr(text, ENTITY_ID) : NULL;
    if (!id_end)
        return false;
    line->speaker.platform_id = id_between(text, id_end);
    text = id_end + strlen(ENTITY_ID);
    if (!line->speaker.platform_id.text[0] || !take_integer(&text, &line->speaker.entity) ||
        !skip(&text, "', to '"))
        return false;
    text += strcspn(text, "'");
    return skip(&text, "'): ") && parse_code(text, line);
}

/* A log line starts like "2026-11-19T10:00:00 512.345 ". Some locales put a comma in the number. */
static bool take_stamp(const char **text, double *uptime)
{
    const char *rest = *text + strspn(*text, DIGITS "-T:");
    int64_t seconds, thousandths;
    if (rest - *text != sizeof "2026-11-19T10:00:00" - 1 || !skip(&rest, " ") ||
        !take_integer(&rest, &seconds) || !(skip(&rest, ".") || skip(&rest, ",")) ||
        !take_integer(&rest, &thousandths) || !skip(&rest, " "))
        return false;
    *uptime = (double)seconds + (double)MIN(thousandths, 999) / 1000;
    *text = rest;
    return true;
}

static enum telnet_line_kind parse(const char *text, struct telnet_line *line)
{
    static const struct {
        const char *start;
        enum telnet_line_kind kind;
    } notices[] = {{PROMPT, TELNET_PROMPT},
                   {"Password incorrect", TELNET_REFUSAL},
                   {"Too many failed login attempts", TELNET_REFUSAL},
                   {"Press 'help' to get a list of all commands", TELNET_WELCOME},
                   {"*** ERROR: Command 'lp' can only be executed when", TELNET_STARTING},
                   {"*** ERROR: Executing command 'lp' failed", TELNET_FAILURE}};
    if (take_stamp(&text, &line->uptime))
        return text_starts_with(text, "INF PlayerSpawnedInWorld ") ? TELNET_ARRIVAL
               : skip(&text, "INF ") && parse_chat(text, line)     ? TELNET_CODE
                                                                   : TELNET_OTHER;
    enum telnet_line_kind kind = parse_row(text, line);
    if (kind != TELNET_OTHER)
        return kind;
    for (size_t i = 0; i < COUNT(notices); i++)
        if (text_starts_with(text, notices[i].start))
            return notices[i].kind;
    const char *rest = text;
    if (skip(&rest, "Total of ") && take_integer(&rest, &line->total) &&
        text_equal(rest, " in the game"))
        return TELNET_TOTAL;
    return TELNET_OTHER;
}

static bool holds_only(const struct buffer *text, const char *whole)
{
    return text->size == strlen(whole) && memcmp(text->bytes, whole, text->size) == 0;
}

/* Only CRLF ends a line, so a bare line feed in a player's text starts no new one. NULs stand for
 * the log before the login, and a prompt need not be followed by a line's end. */
bool telnet_take_byte(struct telnet_splitter *splitter, char byte, struct telnet_line *line)
{
    struct buffer *text = &splitter->text;
    if (!byte)
        return false;
    bool ends = splitter->follows_return && byte == '\n', fits = text->size < LINE_MAX_BYTES;
    splitter->follows_return = byte == '\r';
    if (!ends && fits)
        buffer_append(text, &byte, 1);
    if (!ends && !holds_only(text, PROMPT) && !holds_only(text, REFUSAL))
        return false;
    text->size -= ends && text->size;
    buffer_append(text, "", 1);
    *line = (struct telnet_line){.uptime = -1};
    line->kind = fits ? parse((const char *)text->bytes, line) : TELNET_BROKEN_ROW;
    text->size = 0;
    return true;
}
