// A thread that is to work while the one that starts it does.
//
// Linux often starts or wakes a thread on its waker's core although another is idle, above all
// under a hypervisor, and the two then take turns for milliseconds. So a helper is kept off the
// core that its owner was last seen on, if the owner may use another. All but `run` are for the
// owner.
#ifndef PLATFORM_HELPER_H
#define PLATFORM_HELPER_H

#include <stddef.h>

typedef struct PlatformHelper PlatformHelper;

// NULL if there can be no thread. Only faults are delivered to it.
PlatformHelper *platform_helper_start(size_t stack_size, void (*run)(void *argument),
                                      void *argument);

// For before it is woken, since the owner may have moved. That is seldom a system call.
void platform_helper_keep_apart(PlatformHelper *helper);
// For before the owner waits for it, since the other cores may be taken.
void platform_helper_let_near(PlatformHelper *helper);

// One of these two ends the owner's use of it.
void platform_helper_join(PlatformHelper *helper);
void platform_helper_detach(PlatformHelper *helper);

#endif
