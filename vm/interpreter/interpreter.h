// The interpreter, which is also the specification of the other tiers.
#ifndef VM_INTERPRETER_INTERPRETER_H_
#define VM_INTERPRETER_INTERPRETER_H_

#include "vm/runtime/vm.h"

// Resumes the active process of a booted image. The run ends in vm_exit.
_Noreturn void interpreter_run(Vm *vm);

// Whether the address is in the interpreter's own loop, rather than in anything that it calls.
bool interpreter_contains(uintptr_t pc);

#endif  // VM_INTERPRETER_INTERPRETER_H_
