#include "core/base/db.h"
#include "core/base/log.h"
#include "server/commands/commands.h"
#include "server/daemon/greeting.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>

static const struct command {
    const char *name;
    enum command_id id;
    const char *operands, *help;
    bool (*run)(const struct options *options, struct settings *settings, struct fault *err);
} commands[] = {
    {"serve", SERVE, "[SOURCE...]", "Serve a map over HTTP, and follow its sources.", serve},
    {"import", IMPORT, "SOURCE...", "Read sources into a store, and stop.", import},
    {"check", CHECK, "[SOURCE...]",
     "Report every mistake in a config, its sources, or the store of --db.", check},
    {"export", EXPORT, "OUTPUT [SOURCE]",
     "Write a map as one .png, as .mbtiles, as a folder of XYZ tiles, or as a web site.",
     export_map},
    {"backup", BACKUP, "FILE [SOURCE]", "Copy a store, even one in use. A SOURCE only says which.",
     backup},
    {"colors", COLORS, "FILE JAR|FOLDER...",
     "Write a colours file from Minecraft's and its mods' jars, or from a Luanti game.", NULL},
};

/* `only` is NULL for all commands. */
static enum exit_code print_help(const struct command *only)
{
    puts("Usage:");
    for (const struct command *command = commands; command < commands + COUNT(commands); command++)
        if (!only || command == only)
            printf("  chunkmap %s %s [OPTION...]\n      %s\n", command->name, command->operands,
                   command->help);
    if (only && only->id == COLORS) {
        puts("\nOptions:");
        options_print_help(COLORS);
        return EXIT_OK;
    }
    puts("\nA SOURCE is recognised by its content. It can be:");
    puts("  the folder of a Minecraft or 7 Days to Die server");
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        printf("  %s\n", (*kind)->title);
    puts("  a backup of a world in a .zip, .tar.gz or .mcworld, or for import a folder of those");
    puts("  the URL template of a generator, like http://HOST/{level}/{x}/{y}.png");
    puts("\nOptions:");
    options_print_help(only ? only->id : ~0U);
    puts("\nThe admin token is $CHUNKMAP_TOKEN, or else is generated into <store>.token.");
    puts("The password for --game is $" GAME_PASSWORD_VARIABLE ".");
    return EXIT_OK;
}

static enum exit_code print_version(void)
{
    puts(PACKAGE_STRING);
    return EXIT_OK;
}

static enum exit_code refuse_usage(const char *message)
{
    log_error("%s", message);
    fputs("See `chunkmap --help`.\n", stderr);
    return EXIT_USAGE;
}

static enum exit_code run_parsed(const struct command *command, const struct options *options)
{
    struct fault err;
    if (options->help || options->version)
        return options->help ? print_help(command) : print_version();
    if (command->id == COLORS || options_name_backups(options)) {
        if ((command->id == COLORS ? write_colors : import_backups)(options, &err))
            return EXIT_OK;
        log_error("%s", err.message);
        return EXIT_FAILED;
    }
    struct diagnostics diagnostics = {0};
    struct settings *settings = settings_load(options, NULL, NULL, &diagnostics);
    greeting_log_servers(settings);
    bool ok = diagnostics_log(&diagnostics, command->id != SERVE);
    if (ok && !(ok = command->run(options, settings, &err)))
        log_error("%s", err.message);
    settings_release(settings);
    return ok ? EXIT_OK : EXIT_FAILED;
}

static enum exit_code run(const struct command *command, int count, char **arguments)
{
    struct options options;
    struct fault err;
    enum exit_code code = options_parse(&options, command->id, count, arguments, &err)
                              ? run_parsed(command, &options)
                              : refuse_usage(err.message);
    options_clear(&options);
    return code;
}

int main(int count, char **arguments)
{
    memory_init();
    db_init();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_init();
    if (sodium_init() < 0)
        return EXIT_FAILED;
    if (count < 2)
        return refuse_usage("name a command, as in `chunkmap serve --demo`");
    const char *name = arguments[1];
    if (text_equal(name, "--help") || text_equal(name, "-h") || text_equal(name, "help"))
        return print_help(NULL);
    if (text_equal(name, "--version"))
        return print_version();
    for (const struct command *command = commands; command < commands + COUNT(commands); command++)
        if (text_equal(command->name, name))
            return run(command, count - 1, arguments + 1);
    struct fault err;
    fault_set(&err, FAULT_INVALID, "there is no command \"%s\"", name);
    return refuse_usage(err.message);
}
