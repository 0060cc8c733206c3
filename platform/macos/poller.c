#include "platform/poller.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/event.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_WAIT_SECONDS = 24 * 3600 };  // kevent rejects very long time-outs

struct PlatformPoller {
  int queue;
};

static bool change(PlatformPoller *poller, int identifier, int16_t filter, uint16_t flags,
                   uint32_t filter_flags) {
  struct kevent event;
  EV_SET(&event, (uintptr_t)identifier, filter, flags, filter_flags, filter_flags == NOTE_LOWAT,
         NULL);
  return kevent(poller->queue, &event, 1, NULL, 0, NULL) == 0;
}

PlatformPoller *platform_poller_create(void) {
  PlatformPoller *poller = malloc(sizeof *poller);
  if (!poller) return NULL;
  poller->queue = kqueue();
  if (poller->queue >= 0 && fcntl(poller->queue, F_SETFD, FD_CLOEXEC) == 0 &&
      change(poller, 0, EVFILT_USER, EV_ADD | EV_CLEAR, 0)) {
    return poller;
  }
  platform_poller_destroy(poller);
  return NULL;
}

void platform_poller_destroy(PlatformPoller *poller) {
  if (poller->queue >= 0) close(poller->queue);
  free(poller);
}

bool platform_poller_arm(PlatformPoller *poller, int descriptor, uint32_t wanted) {
  // kqueue accepts a regular file, but never reports its end as readable.
  struct stat status;
  if (fstat(descriptor, &status) != 0 || S_ISREG(status.st_mode)) return false;
  const uint16_t once = EV_ADD | EV_ONESHOT;
  // A device that cannot count its input is only accepted with a low-water mark of one byte.
  const uint32_t mark = S_ISCHR(status.st_mode) ? NOTE_LOWAT : 0;
  return (!(wanted & PLATFORM_POLL_READ) || change(poller, descriptor, EVFILT_READ, once, mark)) &&
         (!(wanted & PLATFORM_POLL_WRITE) || change(poller, descriptor, EVFILT_WRITE, once, 0));
}

// One at a time, as a filter that is not there would end a list of changes.
void platform_poller_forget(PlatformPoller *poller, int descriptor) {
  change(poller, descriptor, EVFILT_READ, EV_DELETE, 0);
  change(poller, descriptor, EVFILT_WRITE, EV_DELETE, 0);
}

int platform_poller_wait(PlatformPoller *poller, int64_t timeout_microseconds,
                         PlatformPollEvent events[PLATFORM_POLL_BATCH]) {
  struct timespec timeout = {timeout_microseconds / 1000000, timeout_microseconds % 1000000 * 1000};
  if (timeout.tv_sec > LONGEST_WAIT_SECONDS) timeout.tv_sec = LONGEST_WAIT_SECONDS;
  struct kevent found[PLATFORM_POLL_BATCH];
  int found_count = kevent(poller->queue, NULL, 0, found, PLATFORM_POLL_BATCH,
                           timeout_microseconds < 0 ? NULL : &timeout);
  int count = 0;
  for (int i = 0; i < found_count; i++) {
    if (found[i].filter == EVFILT_USER) continue;
    uint32_t ready = found[i].filter == EVFILT_READ ? PLATFORM_POLL_READ : PLATFORM_POLL_WRITE;
    // The end of input alone is a half-close; with it, `fflags` holds the socket's error.
    if ((found[i].flags & EV_EOF) && (ready == PLATFORM_POLL_WRITE || found[i].fflags)) {
      ready |= PLATFORM_POLL_BROKEN;
    }
    events[count++] = (PlatformPollEvent){(int)found[i].ident, ready};
  }
  return count;
}

void platform_poller_wake(PlatformPoller *poller) {
  change(poller, 0, EVFILT_USER, 0, NOTE_TRIGGER);
}
