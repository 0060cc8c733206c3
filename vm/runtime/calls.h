// Calls that need the frames and the scheduler as well as a lookup. Each answers an outcome.
// vm->frame is the sender, and has its position saved.
#ifndef VM_RUNTIME_CALLS_H_
#define VM_RUNTIME_CALLS_H_

#include "vm/runtime/sends/send.h"
#include "vm/runtime/vm.h"

// Looks up, links the site, and calls.
Oop send_through_site(Vm *vm, SendSite *site, Frame *callee);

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

#endif  // VM_RUNTIME_CALLS_H_
