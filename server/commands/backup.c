#include "core/store/backup.h"
#include "core/base/log.h"
#include "server/commands/commands.h"

bool backup(const struct options *options, struct settings *settings, struct fault *err)
{
    if (!store_back_up(settings->db, options->output, err))
        return false;
    log_info("copied %s to %s", settings->db, options->output);
    return true;
}
