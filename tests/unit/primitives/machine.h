// A VM that has loaded the built-in image and runs nothing, for calling primitives from C.
#ifndef TESTS_UNIT_PRIMITIVES_MACHINE_H_
#define TESTS_UNIT_PRIMITIVES_MACHINE_H_

#include "vm/primitives/support.h"

// Aborts if it cannot.
Vm *machine_create(void);

// `args` starts with the receiver.
Oop machine_call_numbered(Vm *vm, uint32_t number, Oop *args, uint32_t argument_count);
Oop machine_call_named(Vm *vm, const char *module, const char *name, Oop *args,
                       uint32_t argument_count);

// The next of a sequence that is the same everywhere.
uint64_t machine_random(uint64_t *seed);

#endif  // TESTS_UNIT_PRIMITIVES_MACHINE_H_
