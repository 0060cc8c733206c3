// The compilations that have begun and have not ended. With several before it, the compiler's
// thread (worker.h) need not wait between them, and their code is installed in one batch.
#ifndef VM_COGIT_TIERING_BACKLOG_H_
#define VM_COGIT_TIERING_BACKLOG_H_

#include "vm/cogit/tiering/queue.h"
#include "vm/cogit/tiering/worker.h"

typedef enum Pace {
  PACE_THREADED,
  // Nothing may depend on the clock, or output must be whole: the VM's thread compiles at once.
  PACE_IN_LINE,
  // Only one thread runs at a time, and each turn of the VM's lasts a seeded number of checks.
  PACE_INTERLEAVED,
} Pace;

typedef struct Backlog {
  Vm *vm;
  Pace pace;
  Queue *queue;  // Where the requests of cancelled compilations go back to.
  Worker worker;
  uint32_t heats[WORKER_CAPACITY];  // By worker_place.
  // How many it takes. A cancellation loses them all, so after one it starts again from one.
  uint32_t length, greatest_length;
} Backlog;

void backlog_open(Backlog *backlog, Vm *vm, Pace pace, Queue *queue);

// The image's own profiler samples at event checks, and an inlined method has none.
static inline bool image_is_profiling(const Vm *vm) { return vm->sample_semaphore != 0; }

bool backlog_has(const Backlog *backlog, const Routine *routine);
static inline bool backlog_has_room(const Backlog *backlog) {
  return worker_count(&backlog->worker) < backlog->length;
}

// These two may answer a question meanwhile. Without a thread the first also installs the code.
void backlog_add(Backlog *backlog, Request request);
void backlog_install_finished(Backlog *backlog);
// False if the compiler has no question.
bool backlog_answer(Backlog *backlog);

// Each ends all compilations, and queues their routines again; the last two only if one has viewed
// their subject. A change may come again and again, so the routines that it concerns wait instead,
// as if their code had been dropped.
void backlog_cancel(Backlog *backlog, const char *cause);
void backlog_cancel_for_all_code(Backlog *backlog);
void backlog_cancel_for_object(Backlog *backlog, Oop object);
void backlog_cancel_for_routine(Backlog *backlog, const Routine *routine);

void backlog_visit(Backlog *backlog, HeapVisitor *visitor);

#endif  // VM_COGIT_TIERING_BACKLOG_H_
