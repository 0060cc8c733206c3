// What each system adds to posix/signals.c.
#ifndef PLATFORM_POSIX_CRASH_REGISTERS_H
#define PLATFORM_POSIX_CRASH_REGISTERS_H

#include "platform/signals.h"

// Fills in the registers from a signal handler's third argument.
void crash_read_registers(PlatformCrash *crash, const void *context);

#endif
