#include "core/base/log.h"

#include "core/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

static _Atomic enum log_level threshold = LOG_LEVEL_INFO;

bool log_set_level(const char *name)
{
    static const char *const names[] = {"error", "warning", "info", "debug"};
    for (int level = 0; level < (int)COUNT(names); level++)
        if (strcasecmp(names[level], name) == 0) {
            threshold = level;
            return true;
        }
    return false;
}

void log_line(enum log_level level, const char *format, ...)
{
    static const char *const prefixes[] = {"error: ", "warning: ", "", "debug: "};
    if (level > threshold)
        return;
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    struct buffer line = {0};
    buffer_append_text(&line, level < 0 ? "" : prefixes[level]);
    for (const unsigned char *c = (const unsigned char *)message; *c; c++) {
        if (*c < ' ' || *c == 0x7f)
            buffer_printf(&line, "\\x%02x", *c);
        /* Terminals obey these controls too. */
        else if (*c == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
            buffer_printf(&line, "\\xc2\\x%02x", *++c);
        else
            buffer_append(&line, c, 1);
    }
    buffer_append_text(&line, "\n");
    fwrite(line.bytes, 1, line.size, stderr);
    buffer_clear(&line);
}
