// Foreign code on the VM's own thread. It may block for any time, and serves no events. So
// meanwhile another thread may borrow the VM, and the call does not end before it is given back.
#ifndef VM_RUNTIME_SCHEDULING_FOREIGN_CALL_H_
#define VM_RUNTIME_SCHEDULING_FOREIGN_CALL_H_

#include "vm/runtime/state/state.h"

// Between these two, the calling primitive may not touch the VM or the heap.
void foreign_call_begin(Vm *vm, const void *function);
void foreign_call_end(Vm *vm);

static inline bool foreign_call_is_running(const Vm *vm) {
  return atomic_load(&vm->activity) >= ACTIVITY_FOREIGN;
}

// From another thread; false unless a foreign call is running. The borrower may do what a
// primitive may, except move objects: the foreign code may hold their addresses.
bool foreign_call_borrow_vm(Vm *vm);
void foreign_call_return_vm(Vm *vm);

#endif  // VM_RUNTIME_SCHEDULING_FOREIGN_CALL_H_
