// What each system adds to posix/signals.c.
#ifndef PLATFORM_POSIX_REGISTERS_H
#define PLATFORM_POSIX_REGISTERS_H

#include "platform/signals.h"

// From a signal handler's third argument.
PlatformRegisters registers_read(const void *context);

#endif
