// Running Smalltalk from inside a primitive, for foreign callbacks.
#ifndef VM_RUNTIME_SCHEDULING_CALLBACK_H_
#define VM_RUNTIME_SCHEDULING_CALLBACK_H_

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// On the VM's thread, inside a primitive: parks the calling process and runs the others until one
// of them leaves with callback_leave. Signal the image's callback semaphore first, with
// events_signal_external. Afterwards objects have moved, the primitive's `args` are invalid, and
// it must answer an object: it can no longer fail. Calls nest.
void callback_enter(Vm *vm);

// A primitive answers this to end the innermost callback_enter. Its own process stays runnable,
// and will get `result`.
Oop callback_leave(Vm *vm, Oop result);

typedef struct CallbackScope {
  Oop process;  // The one whose primitive is in the middle of a foreign call.
  struct CallbackScope *outer;
} CallbackScope;

#endif  // VM_RUNTIME_SCHEDULING_CALLBACK_H_
