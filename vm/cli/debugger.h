// Functions for a debugger to call; tools/gdb/fresnel.gdb makes commands of them. They print on
// standard error.
#ifndef VM_CLI_DEBUGGER_H
#define VM_CLI_DEBUGGER_H

#include "vm/runtime/vm.h"

void debugger_attach(Vm *vm);

void debugger_print_object(Oop object);
void debugger_print_stack(void);
void debugger_print_all_stacks(void);

#endif
