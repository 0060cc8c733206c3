#include "vm/runtime/scheduling/callback.h"

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/foreign_call.h"
#include "vm/runtime/scheduling/scheduler.h"

void callback_enter(Vm *vm) {
  const bool is_in_call = foreign_call_is_running(vm);
  const void *function = vm->foreign_function;
  if (is_in_call) foreign_call_end(vm);
  CallbackScope scope = {scheduler_active_process(vm), vm->callbacks};
  vm->callbacks = &scope;
  vm->primitive_frame = NULL;
  vm->primitive_spread = 0;
  vm->interpret(vm, events_serve_switching(vm, scheduler_wait(vm, 0, vm_nil(vm))));
  vm->callbacks = scope.outer;
  stack_resume_awaiting(vm, scheduler_activate(vm, scope.process));
  if (is_in_call) foreign_call_begin(vm, function);
}

Oop callback_leave(Vm *vm, Oop result) {
  scheduler_make_runnable(vm, scheduler_deactivate(vm, result), true);
  return OUTCOME_LEAVE;
}
