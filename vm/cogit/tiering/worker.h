// The compiler's thread. It and the VM's take turns at one Compilation: `turn` says whose it is,
// and handing it over orders all that either has written. When the turn comes to the VM's thread,
// that gets EVENT_OPTIMIZER. The functions here are all for the VM's thread.
#ifndef VM_COGIT_TIERING_WORKER_H_
#define VM_COGIT_TIERING_WORKER_H_

#include <pthread.h>

#include "vm/cogit/optimizer/compilation.h"

typedef enum Turn {
  TURN_IDLE,      // The VM's: there is no compilation, or it has ended.
  TURN_QUESTION,  // The VM's: the compiler waits for an answer.
  TURN_COMPILER,
  TURN_QUIT,
} Turn;

typedef struct Worker {
  Compilation *compilation;
  _Atomic Turn turn;
  Question question;
  atomic_bool is_attended;   // The VM's thread is taking its turn, so that will be short.
  atomic_bool expects_more;  // Other routines wait, so the next turn will come soon.

  bool is_started;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  _Atomic uint32_t sleepers;
  uint32_t spin_credit;  // The compiler's own.
} Worker;

// False if there can be no thread. It stays until worker_stop.
bool worker_start(Worker *worker);
// There must be no compilation.
void worker_stop(Worker *worker);

// For compilation_begin, with the worker as its context.
void worker_ask(void *worker, Question question);

// Starts the compilation, or lets it go on after its question.
void worker_resume(Worker *worker);
// Sleeps until the turn is the VM's, and answers it.
Turn worker_await(Worker *worker);

#endif  // VM_COGIT_TIERING_WORKER_H_
