#include "tests/support/games/games.h"

#include "tests/support/games/luanti.h"
#include "tests/support/store/stores.h"

#include <sys/wait.h>
#include <unistd.h>

const char *stone_floor(int x, int y, int z)
{
    (void)x, (void)z;
    return y <= 3 ? "stone" : NULL;
}

void write_luanti_settings(const char *folder, const char *settings)
{
    write_file(text("%s/world.mt", folder), bytes_of(settings));
    write_file(text("%s/colors.txt", folder), bytes_of("a:grass 40 140 60\n"));
}

static const char *grass(int x, int y, int z)
{
    (void)x, (void)z;
    return y <= 3 ? "a:grass" : NULL;
}

const char *luanti_grass_sql(int x)
{
    struct bytes block = luanti_block(29, x, 0, 0, grass, 1);
    struct buffer digits = {0};
    for (size_t i = 0; i < block.size; i++)
        buffer_printf(&digits, "%02x", (unsigned char)block.data[i]);
    return text("REPLACE INTO blocks VALUES (%d, x'%s');", x, bytes_from(&digits).data);
}

void crash_after(const char *path, const char *sql)
{
    pid_t pid = fork();
    if (pid == 0)
        _exit(sqlite3_exec(sql_open(path), sql, NULL, NULL, NULL));
    int status;
    expect(pid > 0 && waitpid(pid, &status, 0) == pid && status == 0, "cannot run %s", sql);
}
