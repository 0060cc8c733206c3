// Sends that no cache answers, messages that the VM sends, and the calling of primitives.
// Each function answers an outcome (vm.h). vm->frame is the sender, and has its position saved.
#ifndef VM_RUNTIME_SEND_H_
#define VM_RUNTIME_SEND_H_

#include "vm/runtime/vm.h"

static inline Oop *send_operands(Frame *callee, uint32_t argument_count) {
  return (Oop *)callee - argument_count - 1;
}

// `args` holds the receiver, then as many arguments as the routine takes.
static inline Oop send_call(Vm *vm, Routine *routine, Oop *args, Oop outcome) {
  vm->callee_routine = routine;
  vm->callee_frame = (Frame *)(args + routine->argument_count + 1);
  return outcome;
}

// Looks up, links the site, and calls.
Oop send_through_site(Vm *vm, SendSite *site, Frame *callee);
Oop send_directed(Vm *vm, SendSite *site, Frame *callee, Oop above_class);

// Looks up from `start_class`. The receiver is no forwarder. `args` may be overwritten, and has
// room for four objects.
Oop send_from_class(Vm *vm, Oop start_class, Oop selector, Oop *args, uint32_t argument_count);

// Sends one of the VM's own messages from vm->frame, which must not be optimised.
Oop send_from_vm(Vm *vm, SpecialObject selector, Oop receiver, uint32_t argument_count, Oop first,
                 Oop second);

// A call of a discarded routine goes to the method's present one.
Oop send_to_replacement(Vm *vm, Routine *discarded, Frame *callee);

// What follows when a primitive answers no object.
Oop send_after_primitive(Vm *vm, Routine *routine, Frame *callee, Oop outcome);

static inline Oop send_run_primitive(Vm *vm, Routine *routine, Frame *callee) {
  const uint32_t argument_count = routine->argument_count;
  Oop *args = send_operands(callee, argument_count);
  if (__builtin_expect(vm->heap.has_forwarders, 0)) {
    for (uint32_t i = 1; i <= argument_count; i++) args[i] = object_follow(args[i]);
  }
  vm->primitive_routine = routine;
  vm->primitive_frame = callee;
  const Oop outcome = routine->function(vm, args, argument_count);
  vm->primitive_frame = NULL;
  return __builtin_expect(outcome_is_object(outcome), 1)
             ? outcome
             : send_after_primitive(vm, routine, callee, outcome);
}

#endif  // VM_RUNTIME_SEND_H_
