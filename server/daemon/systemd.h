/* The daemon tells systemd its state, for a unit of Type=notify. Outside such a unit these calls do
 * nothing. */
#pragma once

void systemd_notify_ready(void);
void systemd_notify_reloading(void);
void systemd_notify_stopping(void);
