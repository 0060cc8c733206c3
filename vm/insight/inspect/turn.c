#include "vm/insight/inspect/turn.h"

#include <time.h>

#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/foreign_call.h"

typedef struct Turn {
  void (*work)(Vm *vm, void *argument);
  void *argument;
  atomic_bool is_done;
} Turn;

static Turn *_Atomic waiting;

void turn_serve(Vm *vm) {
  Turn *turn = atomic_exchange(&waiting, NULL);
  if (turn == NULL) return;
  turn->work(vm, turn->argument);
  turn->is_done = true;
}

// It polls, so that the VM's thread need not announce its foreign calls.
void turn_take(Vm *vm, void (*work)(Vm *vm, void *argument), void *argument) {
  Turn turn = {work, argument, false};
  for (bool is_posted = false; !turn.is_done;) {
    Turn *none = NULL;
    if (!is_posted && (is_posted = atomic_compare_exchange_strong(&waiting, &none, &turn)))
      events_request(vm, EVENT_OBSERVE);
    nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    if (turn.is_done || !foreign_call_borrow_vm(vm)) continue;
    turn_serve(vm);
    foreign_call_return_vm(vm);
  }
}

void turn_note_fork(void) { waiting = NULL; }
