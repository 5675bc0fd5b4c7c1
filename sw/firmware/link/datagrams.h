/* The link's requests as they come over Ethernet. See docs/reference/network.md. */
#pragma once

#include "platform/network.h"
#include "service.h"

/* Begins to take requests under these keys, unless the network has keys already. */
void datagrams_begin(const uint32_t *keys);

/* Takes no more. Returns how far they have come, for a host that goes on over the serial line. */
struct block datagrams_end(void);

/* Serves a request, if one has come and its answer can leave. */
void datagrams_serve(void);
