/* The framed protocol of docs/reference/link.md. It knows nothing of what the frames carry. */
#pragma once

#include <stdbool.h>

/* Whether a host has the line, or has just begun a frame. The console must then leave it alone. */
bool link_has_line(void);

/* Serves requests until the line is the console's again. True if a person asked for it back. */
bool link_serve(void);

/* Call this during a long operation, so that a host can tell the device is alive. False if
 * the host that asked for the operation has closed its session, or another wants to open one. */
bool link_keep_alive(void);
