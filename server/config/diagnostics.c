#include "server/config/diagnostics.h"

#include "core/base/log.h"

/* A warning is otherwise logged by whatever goes on to read the source. */
bool diagnostics_log(struct diagnostics *diagnostics, bool is_strict)
{
    list_each (message, &diagnostics->errors)
        log_error("%s", *message);
    if (is_strict)
        list_each (message, &diagnostics->warnings)
            log_error("%s", *message);
    bool will_do = !diagnostics->errors.count && !(is_strict && diagnostics->warnings.count);
    text_list_clear(&diagnostics->errors);
    text_list_clear(&diagnostics->warnings);
    return will_do;
}
