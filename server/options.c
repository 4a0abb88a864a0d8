#include "server/options.h"

#include "core/base/text.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>

#define FIELD(name) offsetof(struct options, name)
#define ANY UINT_MAX

static const struct flag {
    const char *name, *value;
    size_t field;
    unsigned commands;
    const char *help;
} flags[] = {
    {"db", "FILE", FIELD(db), ANY, "the store (default: in ~/.local/state/chunkmap)"},
    {"map", "ID", FIELD(map), ANY, "the map that the sources fill (default: main)"},
    {"layer", "NAME", FIELD(layer), SERVE | IMPORT,
     "the first source's main layer (default: world)"},
    {"demo", NULL, FIELD(demo), SERVE, "serve a generated world"},
    {"listen", "HOST:PORT", FIELD(listen), SERVE,
     "default: 127.0.0.1:8190; port 0 picks a free one"},
    {"workers", "N", FIELD(workers), SERVE, "threads that draw tiles (default: one per core)"},
    {"pool-mb", "N", FIELD(pool_mb), SERVE, "MiB of finished pictures to keep (default: 50)"},
    {"private", NULL, FIELD(private), SERVE, "show nothing without a token"},
    {"no-watch", NULL, FIELD(no_watch), SERVE, "read sources at the start and on request only"},
    {"log-level", "LEVEL", FIELD(log_level), ANY, "error, warning, info (default) or debug"},
    {"help", NULL, FIELD(help), ANY, "show this help"},
    {"version", NULL, FIELD(version), ANY, "show the version"},
};

enum {
    FIRST_CODE = 256
};

static bool take_flag(struct options *options, int code, char **arguments, struct fault *err)
{
    if (code == ':')
        return fail(err, FAULT_INVALID, "%s needs a value", arguments[optind - 1]);
    if (code == '?' && optopt >= FIRST_CODE)
        return fail(err, FAULT_INVALID, "--%s takes no value", flags[optopt - FIRST_CODE].name);
    if (code == '?' && optopt)
        return fail(err, FAULT_INVALID, "there is no option -%c", optopt);
    if (code == '?')
        return fail(err, FAULT_INVALID, "there is no option %s", arguments[optind - 1]);
    if (code == 'h') {
        options->help = "";
        return true;
    }
    const struct flag *flag = &flags[code - FIRST_CODE];
    if (!(flag->commands & options->command))
        return fail(err, FAULT_INVALID, "`%s` has no option --%s", arguments[0], flag->name);
    if (flag->value && !*optarg)
        return fail(err, FAULT_INVALID, "--%s needs a value", flag->name);
    *(const char **)((char *)options + flag->field) = flag->value ? optarg : "";
    return true;
}

bool options_parse(struct options *options, enum command_id command, int count, char **arguments,
                   struct fault *err)
{
    struct option known[COUNT(flags) + 1] = {0};
    for (int i = 0; i < (int)COUNT(flags); i++)
        known[i] = (struct option){flags[i].name, flags[i].value ? required_argument : no_argument,
                                   NULL, FIRST_CODE + i};
    *options = (struct options){.command = command};
    for (int code; (code = getopt_long(count, arguments, ":h", known, NULL)) != -1;)
        if (!take_flag(options, code, arguments, err))
            return false;
    options->operands = arguments + optind;
    options->operand_count = count - optind;
    return true;
}

void options_print_help(unsigned commands)
{
    for (const struct flag *flag = flags; flag < flags + COUNT(flags); flag++) {
        char *usage = text_format("--%s %s", flag->name, flag->value ? flag->value : "");
        if (flag->commands & commands)
            printf("  %-20s %s\n", usage, flag->help);
        free(usage);
    }
}
