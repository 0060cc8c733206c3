// Printing objects and stacks for people: logs, crash reports and debuggers. Nothing here
// allocates objects or changes the VM.
#ifndef VM_RUNTIME_DIAGNOSTICS_H_
#define VM_RUNTIME_DIAGNOSTICS_H_

#include <stddef.h>
#include <stdio.h>

#include "vm/runtime/vm.h"

// "3", "'text'", "Point", "a Point" and so on.
void diagnostics_describe(Vm *vm, Oop object, char *buffer, size_t size);
void diagnostics_class_name(Vm *vm, Oop class_object, char *buffer, size_t size);

// The active process, from the last frame that called into the runtime.
void diagnostics_print_stack(Vm *vm, FILE *out);
void diagnostics_print_all_stacks(Vm *vm, FILE *out);

#endif  // VM_RUNTIME_DIAGNOSTICS_H_
