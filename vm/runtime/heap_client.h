// The VM as the heap's client: its roots, and what it does around collections and become.
#ifndef VM_RUNTIME_HEAP_CLIENT_H_
#define VM_RUNTIME_HEAP_CLIENT_H_

#include "vm/runtime/vm.h"

void heap_client_install(Vm *vm);

#endif  // VM_RUNTIME_HEAP_CLIENT_H_
