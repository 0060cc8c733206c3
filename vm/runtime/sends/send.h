// Sends that no cache answers.
// Each function answers an outcome (vm.h). vm->frame is the sender, and has its position saved.
#ifndef VM_RUNTIME_SENDS_SEND_H_
#define VM_RUNTIME_SENDS_SEND_H_

#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

static inline Oop *send_operands(Frame *callee, uint32_t argument_count) {
  return (Oop *)callee - argument_count - 1;
}

// `args` holds the receiver, then as many arguments as the routine takes.
static inline Oop send_call(Vm *vm, Routine *routine, Oop *args, Oop outcome) {
  vm->callee_routine = routine;
  vm->callee_frame = (Frame *)(args + routine->argument_count + 1);
  return outcome;
}

// Looks up from the class with this index (0: none), records the receiver's class in the site, and
// calls.
Oop send_from_index(Vm *vm, SendSite *site, Oop *args, uint32_t start_index, bool may_link);
Oop send_directed(Vm *vm, SendSite *site, Frame *callee, Oop above_class);

// Looks up from `start_class`. The receiver is no forwarder. `args` may be overwritten, and has
// room for four objects.
Oop send_from_class(Vm *vm, Oop start_class, Oop selector, Oop *args, uint32_t argument_count);

// A call of a discarded routine goes to the method's present one.
Oop send_to_replacement(Vm *vm, Routine *discarded, Frame *callee);

#endif  // VM_RUNTIME_SENDS_SEND_H_
