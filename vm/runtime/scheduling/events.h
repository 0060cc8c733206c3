// Things that happen outside the running process. They are noticed at method and block
// activation and at backward jumps, where machine code and the interpreter test vm->stack_limit.
#ifndef VM_RUNTIME_SCHEDULING_EVENTS_H_
#define VM_RUNTIME_SCHEDULING_EVENTS_H_

#include <stdint.h>
#include <sys/types.h>

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

typedef enum Event {
  EVENT_COLLECT = 1 << 0,
  EVENT_POLL = 1 << 1,  // The event source has something: I/O, or the timer.
  EVENT_EXTERNAL_SEMAPHORES = 1 << 2,
  EVENT_FINALIZATION = 1 << 3,
  EVENT_LOW_SPACE = 1 << 4,
  EVENT_WAKE_PARKED = 1 << 5,
  EVENT_INTERRUPT = 1 << 6,     // Ctrl-C: signals special object 30, or exits with 130 if unset.
  EVENT_PRINT_STACKS = 1 << 7,  // Prints every process's stack to standard error.
  EVENT_TERMINATE = 1 << 8,     // Exits with 143.
  EVENT_PROFILE = 1 << 9,       // --stats: counts which tier is running.
  EVENT_SAMPLE = 1 << 10,       // Signals vm->sample_semaphore.
  EVENT_OBSERVE = 1 << 11,      // Lets vm->observer work.
  EVENT_FORWARDED_SIGNALS = 1 << 15,
  EVENT_OPTIMIZER = 1 << 20,  // It has a question, new code, or a routine to start on.
} Event;

// From any thread, and from signal handlers. It wakes an idle VM.
void events_request(Vm *vm, Event event);

// From any thread. `index` is one-based, into special object 38; 0 is ignored.
void events_signal_external(Vm *vm, uint32_t index);

// The same from the handler of an operating-system signal.
void events_signal_external_for(Vm *vm, int signal_number, uint32_t index);

// ---- For the VM's own thread

// Forks the whole VM, and answers as fork does. The child has no thread but the caller's: a part of
// the VM that has one of its own must be told here.
pid_t events_fork(Vm *vm);

bool events_create(Vm *vm);
void events_destroy(Vm *vm);

// vm->frame failed its stack check, and awaits no value. An outcome.
Oop events_check(Vm *vm);

// Compiling stops the program at the very place that is hot, often a loop in a critical section. A
// process that is preempted there goes to the back of its queue with the lock, and on a busy server
// the convoy behind it never ends. So a poll that falls due between these two waits a moment more.
// The second takes what the first answered.
bool events_begin_compiling(const Vm *vm);
void events_end_compiling(Vm *vm, bool was_poll_due);

// Signals the semaphores that are due. It takes and answers a value as the scheduler does.
Oop events_serve_switching(Vm *vm, Oop value);

// The timer fires once, at a UTC time in microseconds since 1901; 0 cancels it.
void events_set_timer(Vm *vm, uint64_t deadline);
uint64_t events_clock(void);

// Requests EVENT_SAMPLE once, after a delay. False if no thread can be started for it.
bool events_sample_after(Vm *vm, int64_t microseconds);

// Sleeps until there is an event. The image asks for a short nap only because other VMs would not
// wake it; `microseconds` matters only if it is not idling.
void events_sleep(Vm *vm, int64_t microseconds);

#endif  // VM_RUNTIME_SCHEDULING_EVENTS_H_
