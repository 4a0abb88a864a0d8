#include "core/base/log.h"
#include "server/commands/commands.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>

static const struct command {
    const char *name;
    enum command_id id;
    const char *operands, *help;
    int least_operands;
    bool (*run)(const struct options *options, struct settings *settings, struct fault *err);
} commands[] = {
    {"serve", SERVE, "[SOURCE...]", "Serve a map over HTTP, and follow its sources.", 0, serve},
    {"import", IMPORT, "SOURCE...", "Read sources into a store, and stop.", 1, import},
};

/* `only` is NULL for all commands. */
static enum exit_code print_help(const struct command *only)
{
    puts("Usage:");
    for (const struct command *command = commands; command < commands + COUNT(commands); command++)
        if (!only || command == only)
            printf("  chunkmap %s %s [OPTION...]\n      %s\n", command->name, command->operands,
                   command->help);
    puts("\nA SOURCE is a 7 Days to Die save: its folder, its Player folder, or a player's map.\n"
         "\nOptions:");
    options_print_help(only ? only->id : ~0U);
    puts("\nThe admin token is $CHUNKMAP_TOKEN, or else is generated into <store>.token.");
    return EXIT_OK;
}

static enum exit_code print_version(void)
{
    puts(PACKAGE_STRING);
    return EXIT_OK;
}

static enum exit_code refuse_usage(const char *mistake)
{
    log_error("%s", mistake);
    fputs("See `chunkmap --help`.\n", stderr);
    return EXIT_USAGE;
}

static enum exit_code run(const struct command *command, int count, char **arguments)
{
    struct options options;
    struct fault err;
    if (!options_parse(&options, command->id, count, arguments, &err))
        return refuse_usage(err.message);
    if (options.help || options.version)
        return options.help ? print_help(command) : print_version();
    if (options.log_level && !log_set_level(options.log_level))
        return refuse_usage("--log-level must be error, warning, info or debug");
    if (options.operand_count < command->least_operands) {
        fault_set(&err, FAULT_INVALID, "`%s` needs %s", command->name, command->operands);
        return refuse_usage(err.message);
    }
    struct settings *settings = settings_new(&options, &err);
    if (!settings)
        return refuse_usage(err.message);
    bool ok = command->run(&options, settings, &err);
    if (!ok)
        log_error("%s", err.message);
    settings_release(settings);
    return ok ? EXIT_OK : EXIT_FAILED;
}

int main(int count, char **arguments)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_object_seed(0);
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
