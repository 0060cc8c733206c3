// The RuntimeFunctions that optimised code calls. Each is given an object, and a SmallInteger that
// is the index of one of its slots.
#ifndef VM_COGIT_OPTIMIZER_BUILD_RUNTIME_CALLS_H_
#define VM_COGIT_OPTIMIZER_BUILD_RUNTIME_CALLS_H_

#include "vm/runtime/vm.h"

// Reads it, from the frame if the object is a context that has one.
Oop runtime_fetch_context_field(Vm *vm, uint64_t object, uint64_t index);
// Tells whatever watches the object that it is about to be written. Answers whether it may be.
Oop runtime_announce_store(Vm *vm, uint64_t object, uint64_t index);
// Ignores both.
Oop runtime_active_process(Vm *vm, uint64_t object, uint64_t index);

#endif  // VM_COGIT_OPTIMIZER_BUILD_RUNTIME_CALLS_H_
