#include "server/daemon/systemd.h"

#include "core/base/clock.h"
#include "core/base/log.h"
#include "core/base/text.h"

#ifdef HAVE_LIBSYSTEMD
#include <systemd/sd-daemon.h>

static void notify(const char *state)
{
    sd_notify(false, state);
}
#else
static void notify(const char *state)
{
    if (text_equal(state, "READY=1") && getenv("NOTIFY_SOCKET"))
        log_warning("this build has no libsystemd, so it cannot tell systemd that it is ready; set "
                    "Type=exec in the unit, or configure --with-systemd");
}
#endif

void systemd_notify_ready(void)
{
    notify("READY=1");
}

void systemd_notify_reloading(void)
{
    char *state = text_format("RELOADING=1\nMONOTONIC_USEC=%jd", (intmax_t)clock_now());
    notify(state);
    free(state);
}

void systemd_notify_stopping(void)
{
    notify("STOPPING=1");
}
