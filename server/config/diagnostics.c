#include "server/config/diagnostics.h"

#include "core/base/log.h"

/* A passing one is otherwise told by whatever goes on to read the source. */
bool mistakes_tell(struct mistakes *mistakes, bool is_strict)
{
    list_each (mistake, &mistakes->fatal)
        log_error("%s", *mistake);
    if (is_strict)
        list_each (mistake, &mistakes->passing)
            log_error("%s", *mistake);
    bool will_do = !mistakes->fatal.count && !(is_strict && mistakes->passing.count);
    text_list_clear(&mistakes->fatal);
    text_list_clear(&mistakes->passing);
    return will_do;
}
