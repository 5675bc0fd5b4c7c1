/* The statuses of the driver and of the firmware, which follow those of every engine. */
#pragma once

enum { KEY_IN_THE_WAY = 16, KEY_IS_DAMAGED = 18 };
