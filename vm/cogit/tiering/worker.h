// The compiler's thread, and the ring of compilations that it runs in order. The VM's thread gets
// EVENT_OPTIMIZER when the compiler has a question, or is running out of work. The functions here
// are for the VM's thread, except for worker_ask.
#ifndef VM_COGIT_TIERING_WORKER_H_
#define VM_COGIT_TIERING_WORKER_H_

#include <pthread.h>

#include "platform/helper.h"
#include "vm/cogit/optimizer/compilation.h"

enum { WORKER_CAPACITY = 8 };

typedef struct Worker {
  Vm *vm;
  // The counts index the ring. Those from `taken` to `finished` wait to be taken; those from
  // there to `given` are the compiler's, and from there to `added` about to be. Changing
  // `finished`, `given` or `is_asking` orders all that the thread has written.
  Compilation *ring[WORKER_CAPACITY];
  uint32_t taken, added;
  _Atomic uint32_t finished, given;
  atomic_bool is_asking;  // The running compilation waits for the answer to `question`.
  Question question;

  atomic_bool is_attended, expects_more, must_quit;
  PlatformHelper *thread;  // NULL unless it has been started.
  pthread_mutex_t lock;
  pthread_cond_t changed;
  _Atomic uint32_t sleepers;
  // The compiler's own.
  uint32_t spin_credit;
  Arena workspace;
} Worker;

// False if there can be no thread. It stays until worker_stop.
bool worker_start(Worker *worker);
// The ring must be empty.
void worker_stop(Worker *worker);

// The compilations in the ring, oldest first, whether or not they have finished.
static inline uint32_t worker_count(const Worker *worker) { return worker->added - worker->taken; }
static inline uint32_t worker_place(const Worker *worker, uint32_t index) {
  return (worker->taken + index) % WORKER_CAPACITY;
}
static inline Compilation *worker_at(const Worker *worker, uint32_t index) {
  return worker->ring[worker_place(worker, index)];
}
static inline uint32_t worker_finished_count(const Worker *worker) {
  return atomic_load(&worker->finished) - worker->taken;
}
static inline bool worker_is_running_out(const Worker *worker) {
  return atomic_load(&worker->given) - atomic_load(&worker->finished) <= 1;
}

// One that is not in use; NULL if memory is short. The ring must not be full.
Compilation *worker_spare(Worker *worker);
// For compilation_begin, with the worker as its context.
void worker_ask(void *worker, Question question);
// Adds the spare one, which has begun, to the ring. The compiler sees it at the next worker_give.
static inline void worker_add(Worker *worker) { worker->added++; }
void worker_give(Worker *worker);
// Takes the oldest out of the ring, to be installed or abandoned. It must have finished.
static inline Compilation *worker_take(Worker *worker) {
  return worker->ring[worker->taken++ % WORKER_CAPACITY];
}

// These tell the compiler whether a wait is worth a spin: while the VM's thread attends to it, and
// while other routines are queued.
static inline void worker_attend(Worker *worker, bool is_attended) {
  atomic_store_explicit(&worker->is_attended, is_attended, memory_order_relaxed);
}
static inline void worker_expect_more(Worker *worker, bool expects_more) {
  atomic_store_explicit(&worker->expects_more, expects_more, memory_order_relaxed);
}

// The compilation that waits for the answer to `question`, or NULL.
static inline Compilation *worker_asker(const Worker *worker) {
  return atomic_load(&worker->is_asking) ? worker_at(worker, worker_finished_count(worker)) : NULL;
}
void worker_resume(Worker *worker);
// Sleeps until the compiler asks, or has finished all that it was given.
void worker_await(Worker *worker);
// Afterwards all in the ring have finished, and can only be abandoned.
void worker_cancel_all(Worker *worker);

#endif  // VM_COGIT_TIERING_WORKER_H_
