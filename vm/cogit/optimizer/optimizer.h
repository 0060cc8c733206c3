// The optimising compiler. docs/jit.md explains it.
#ifndef VM_COGIT_OPTIMIZER_OPTIMIZER_H_
#define VM_COGIT_OPTIMIZER_OPTIMIZER_H_

#include "vm/runtime/vm.h"

// Fills vm->optimizer and vm->cogit->optimizer, once the stubs exist. If memory is short it leaves
// both NULL.
void optimizer_install(Vm *vm);

#endif  // VM_COGIT_OPTIMIZER_OPTIMIZER_H_
