// Naming objects and methods for people. Nothing here allocates objects or trusts them.
#ifndef VM_RUNTIME_SENDS_NAMES_H_
#define VM_RUNTIME_SENDS_NAMES_H_

#include <stddef.h>

#include "vm/runtime/state/state.h"

enum { NAME_SIZE = 160 };

// "3", "'text'", "Point", "a Point" and so on.
void names_describe(Vm *vm, Oop object, char *buffer, size_t size);
void names_of_class(Vm *vm, Oop class_object, char *buffer, size_t size);
// "Class>>selector" or "[] in Class>>selector".
void names_of_method(Vm *vm, Oop method, bool is_block, char *buffer, size_t size);

#endif  // VM_RUNTIME_SENDS_NAMES_H_
