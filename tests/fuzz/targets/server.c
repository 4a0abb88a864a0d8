#include "server/maps/servers/game_server.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    write_file("server/world/level.dat", bytes_of(""));
    write_file("server/Saves/Navezgane/Ours/main.ttw", bytes_of(""));
    seed(bytes_of(BYTE_ORDER_MARK "#a\r\nlevel-name = world\nmotd=\\u00a7aA\\:\\ud83d\\ude00\\n§\n"
                                  "enable-rcon:true\nrcon.port=1\nrcon.password=a\\\n  b\\"));
    seed(bytes_of("<ServerSettings><property name='GameWorld' value='RWG'/>"
                  "<property name='GameName' value='Ours'/><property name='LandClaimSize' "
                  "value='7'/><property name='UserDataFolder' value='C:\\a\\'/></ServerSettings>"));
}

void fuzz(struct bytes input)
{
    static const char *const files[] = {"server/server.properties", "server/serverconfig.xml"};
    for (size_t i = 0; i < COUNT(files); i++) {
        struct game_server server;
        struct fault err;
        put_file(files[i], input);
        if (game_server_read(&server, files[i], &err))
            require(server.world && (!server.name || text_is_utf8(server.name)));
        game_server_clear(&server);
    }
}
