// Searching and cutting sender chains: non-local return, and the primitives behind exceptions.
#ifndef VM_RUNTIME_FRAMES_UNWIND_H_
#define VM_RUNTIME_FRAMES_UNWIND_H_

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// vm->frame's innermost activation is a block's, waiting at AFTER_RETURN. An outcome.
Oop unwind_return_from_home(Vm *vm, Oop value);

// The nearest context of an unwind method strictly between the two, or nil.
Oop unwind_find_protected(Vm *vm, Oop context, Oop limit);

// The nearest context of a handler method, starting with `context` itself, or nil.
Oop unwind_find_handler(Vm *vm, Oop context);

// Makes `sender` (a context or nil) the sender of `context`. If it was further up the chain, the
// contexts in between die.
void unwind_terminate_to(Vm *vm, Oop context, Oop sender);

#endif  // VM_RUNTIME_FRAMES_UNWIND_H_
