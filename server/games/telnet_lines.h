/* These functions parse what a 7 Days to Die server sends by telnet. Names and chat are a player's
 * own text, so nothing is looked for in them: a log line is read from its start, and a row of the
 * list of players from both ends. */
#pragma once

#include "server/games/sighting.h"

enum telnet_line_kind {
    TELNET_OTHER,
    TELNET_PROMPT,
    TELNET_REFUSAL,
    TELNET_WELCOME,
    TELNET_STARTING,
    TELNET_FAILURE, /* This ends a list that has no total. */
    TELNET_ROW,
    TELNET_BROKEN_ROW, /* This is too long, or the end of a row whose name held CRLF. */
    TELNET_TOTAL,
    TELNET_ARRIVAL,
    TELNET_CODE
};

/* Chat names its speaker in this way. */
struct speaker {
    int64_t entity;
    struct name platform_id;
};

struct telnet_line {
    enum telnet_line_kind kind;
    double uptime;          /* A log line has the game's, in seconds. Others have less than 0. */
    struct speaker speaker; /* A row and a code have this. */
    struct sighting player; /* A row has this. Its id is "" if the game knows none. */
    int64_t total;
    char code[CODE_DIGITS_MAX + 1];
};

/* It starts zeroed. Clear `text` when done. */
struct telnet_splitter {
    struct buffer text;
    bool follows_return;
};

/* Takes the next byte, and gives true when that completes `line`. */
bool telnet_take_byte(struct telnet_splitter *splitter, char byte, struct telnet_line *line);
