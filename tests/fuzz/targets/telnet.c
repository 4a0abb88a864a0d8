/* This target parses what a 7 Days to Die console sends. */
#include "server/games/telnet_lines.h"
#include "tests/fuzz/fuzz.h"

#define STAMP "2026-11-19T10:00:00 512.345 INF "
#define CHAT "Chat (from 'Steam_1', entity id '171', to 'Global'): "

void fuzz_begin(void)
{
    seed(bytes_of("Please enter password:\r\nPassword incorrect, please enter password:\r\n"));
    seed(bytes_of("0. id=171, Zoë, pos=(741.9, 45.1, 951.5), rot=(-11.2, -406.4, 0.0), "
                  "remote=True, pltfmid=Steam_1, crossid=EOS_1, ip=127.0.0.1, ping=0\r\n"
                  "1. id=2, b, pos=(1, 2, 3), rot=(0, 0, 0), steamid=7\r\n"
                  "Total of 2 in the game\r\n"));
    seed(bytes_of(STAMP CHAT "'Zoë': /map 123456\r\n" STAMP "Chat handled by mod 'A': " CHAT
                             "/map 1\r\n" STAMP "PlayerSpawnedInWorld (reason\r\n"));
}

/* Gives the last line that the bytes complete. */
static struct telnet_line take(struct telnet_splitter *splitter, const char *bytes, size_t size)
{
    struct telnet_line line = {0};
    for (size_t i = 0; i < size; i++) {
        if (!telnet_take_byte(splitter, bytes[i], &line))
            continue;
        require(!line.player.name[0] || text_is_utf8(line.player.name));
        require(line.kind != TELNET_CODE || (line.code[0] && line.uptime >= 0));
    }
    return line;
}

/* Whatever one line of text a player chooses, the rest of its line means the same. */
static struct telnet_line embed(const char *before, const char *chosen, const char *after)
{
    struct telnet_splitter splitter = {0};
    char *whole = text_format("%s%.1000s%s\r\n", before, chosen, after);
    struct telnet_line line = take(&splitter, whole, strlen(whole));
    buffer_clear(&splitter.text);
    free(whole);
    return line;
}

void fuzz(struct bytes input)
{
    struct telnet_splitter splitter = {0};
    take(&splitter, input.data, input.size);
    buffer_clear(&splitter.text);
    if (strstr(input.data, "\r\n"))
        return;
    struct telnet_line row =
        embed("0. id=7, ", input.data, ", pos=(1, 2, 3), rot=(0, 4, 0), pltfmid=S_7, crossid=E_7");
    require(row.kind == TELNET_ROW && row.speaker.entity == 7 && row.player.y == 3);
    require(name_is(&row.player.id, "E_7") && name_is(&row.speaker.platform_id, "S_7"));
    struct telnet_line chat = embed(STAMP CHAT, input.data, "");
    require(chat.kind == TELNET_OTHER ||
            (chat.kind == TELNET_CODE && name_is(&chat.speaker.platform_id, "Steam_1")));
}
