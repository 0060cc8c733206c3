// Which cores a thread runs on, for helper.c.
#ifndef PLATFORM_POSIX_CORES_H
#define PLATFORM_POSIX_CORES_H

#include <pthread.h>

enum { NO_CORE = -1 };

// NO_CORE where the system places threads well by itself.
int cores_current(void);
// Gives a thread that has not ended the caller's cores, but for one unless that is the only one.
void cores_share(pthread_t thread, int excepted);

#endif
