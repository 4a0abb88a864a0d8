#include "core/store/check/report.h"

enum {
    MESSAGES_MAX = 20
};

void check_report_note(struct check_report *report, int64_t *count, char *message)
{
    (*count)++;
    if (report->messages.count < MESSAGES_MAX)
        *list_add(&report->messages) = message;
    else
        free(message);
}
