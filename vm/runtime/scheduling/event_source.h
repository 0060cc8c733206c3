// Descriptors and the one timer, watched without a heartbeat. While Smalltalk runs, a helper
// thread waits and calls `notify` when there is something to poll for; while the VM is idle it
// waits itself. Handlers run only on the VM's thread. The helper starts at first need.
#ifndef VM_RUNTIME_SCHEDULING_EVENT_SOURCE_H_
#define VM_RUNTIME_SCHEDULING_EVENT_SOURCE_H_

#include <stdbool.h>
#include <stdint.h>

typedef struct EventSource EventSource;

enum { IO_READABLE = 1, IO_WRITABLE = 2, IO_BROKEN = 4 };

// It may not allocate objects; it changes C state and calls events_signal_external.
typedef void (*IoHandler)(void *data, int descriptor, uint32_t ready);

// `notify` is called from another thread, at most once between two polls. NULL on failure.
EventSource *event_source_create(void (*notify)(void *), void *argument);
void event_source_destroy(EventSource *source);

// In a forked child: replaces the poller and the helper, which are the parent's. False on failure.
bool event_source_renew(EventSource *source);

// Adds `interests` to the descriptor's. Each fires once and is then removed; IO_BROKEN (error or
// hang-up) removes them all. Answers false, with errno set, if it cannot be watched.
bool event_source_watch(EventSource *source, int descriptor, uint32_t interests, IoHandler handler,
                        void *data);

// Call before closing a descriptor that was ever watched.
void event_source_forget(EventSource *source, int descriptor);

// Notifies once the UTC clock (microseconds since 1901) has reached `deadline`, also if it is
// stepped. 0 cancels.
void event_source_set_deadline(EventSource *source, uint64_t deadline);

// Runs the handlers of what is ready, without waiting.
void event_source_poll(EventSource *source);
// In place of that: has the notice given again in a moment. False if it will not, as when this poll
// has been put off often.
bool event_source_put_off_poll(EventSource *source);

// Sleeps until a handler has run, the deadline has come, event_source_wake has been called since
// the last wait, or `microseconds` have passed (negative: no such limit).
void event_source_wait(EventSource *source, int64_t microseconds);

// From any thread or signal handler. Cheap when nobody is waiting.
void event_source_wake(EventSource *source);

// Earlier wakes will not end the next wait. Call it first, and then look for what they were about.
void event_source_forget_wakes(EventSource *source);

#endif  // VM_RUNTIME_SCHEDULING_EVENT_SOURCE_H_
