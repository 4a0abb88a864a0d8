/* The log is lines on standard error. Control characters are escaped, so no text can forge a
 * line. */
#pragma once

#include <stdbool.h>

enum log_level {
    LOG_LEVEL_ASKED = -1, /* These lines have a switch of their own, and ignore the level. */
    LOG_LEVEL_ERROR,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_INFO,
    LOG_LEVEL_DEBUG,
};

/* Returns false unless the name is "error", "warning", "info" or "debug". */
bool log_set_level(const char *name);
__attribute__((format(printf, 2, 3))) void log_line(enum log_level level, const char *format, ...);

#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_always(...) log_line(LOG_LEVEL_ASKED, __VA_ARGS__)
#define log_debug(...) log_line(LOG_LEVEL_DEBUG, __VA_ARGS__)
