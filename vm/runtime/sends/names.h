// Naming objects and methods for people. Nothing here allocates objects or trusts them. Names are
// UTF-8, with no control character.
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

// A class that has never had an instance may be missing from the class table, but its metaclass is
// not.
bool names_is_class(Vm *vm, Oop oop);
// 0 if it is no metaclass.
Oop names_class_of_metaclass(Vm *vm, Oop metaclass);

// Of any value: false, and an empty text, unless it has the format of a string.
bool names_of_string(Oop string, char *buffer, size_t size);
// False, and an empty text, if it has no name.
bool names_of_process(Vm *vm, Oop process, char *buffer, size_t size);

// The name of the instance variable in a slot; false if that is none, or the image does not say.
bool names_of_variable(Vm *vm, Oop object, size_t index, char *buffer, size_t size);
// The slot that the class of any value declares for an instance variable.
bool names_find_variable(Vm *vm, Oop object, const char *name, size_t *index);
// The value of an instance variable of any value, or 0.
Oop names_variable_value(Vm *vm, Oop object, const char *name);

// The bindings of a class's class variables, or of the globals if it is 0, are among the slots of
// this Array. 0 if the image does not say.
Oop names_binding_table(Vm *vm, Oop class_object);
// Of any value: false unless it is a binding.
bool names_of_binding(Oop binding, char *buffer, size_t size);

// The method around a CompiledBlock; any other compiled code is its own.
Oop names_outermost_method(Oop code);

#endif  // VM_RUNTIME_SENDS_NAMES_H_
