#include "server/config/config_file.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    seed(read_file(SOURCE_FOLDER "/deploy/chunkmap.example.json"));
    seed(bytes_of(BYTE_ORDER_MARK "{\"listen\":\"[::1]:0\",\"workers\":2,\"db\":\"~/a.db\","
                                  "\"limits\":{\"json_body_mb\":0.5,\"connections\":9},}"));
}

void fuzz(struct bytes input)
{
    struct settings *settings = settings_new();
    struct diagnostics diagnostics = {0};
    put_file("chunkmap.json", input);
    config_file_read(settings, "chunkmap.json", &diagnostics);
    text_list_clear(&diagnostics.errors);
    text_list_clear(&diagnostics.warnings);
    settings_release(settings);
}
