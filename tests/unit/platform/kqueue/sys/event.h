// The part of kqueue that platform/macos uses, with macOS's values, for tests on Linux.
#ifndef TESTS_UNIT_PLATFORM_KQUEUE_SYS_EVENT_H
#define TESTS_UNIT_PLATFORM_KQUEUE_SYS_EVENT_H

#include <stdint.h>
#include <time.h>

enum { EVFILT_READ = -1, EVFILT_WRITE = -2, EVFILT_TIMER = -7, EVFILT_USER = -10 };
enum { EV_ADD = 0x1, EV_DELETE = 0x2, EV_ONESHOT = 0x10, EV_CLEAR = 0x20, EV_EOF = 0x8000 };
enum { NOTE_LOWAT = 0x1, NOTE_USECONDS = 0x2, NOTE_CRITICAL = 0x20, NOTE_TRIGGER = 0x01000000 };

struct kevent {
  uintptr_t ident;
  int16_t filter;
  uint16_t flags;
  uint32_t fflags;
  intptr_t data;
  void *udata;
};

#define EV_SET(event, ...) (*(event) = (struct kevent){__VA_ARGS__})

int kqueue(void);
int kevent(int queue, const struct kevent *changes, int change_count, struct kevent *events,
           int capacity, const struct timespec *timeout);

#endif
