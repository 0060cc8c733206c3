// Holding a primitive's C function to what its row states, for --stress=effects and the fuzzers.
//
// Writes are looked for in the operands, the objects that they begin with, and the special objects
// array; in large objects, at both ends. Reads are found by calling a function that changed nothing
// a second time. A write outside the heap cannot be seen.
#ifndef VM_RUNTIME_SENDS_EFFECTS_H_
#define VM_RUNTIME_SENDS_EFFECTS_H_

#include "vm/runtime/sends/primitive_table.h"

// Runs the primitive. Answers NULL, or what it did that its row rules out.
const char *effects_check(Vm *vm, const Primitive *primitive, Oop *args, uint32_t argument_count,
                          Oop *outcome);

// Stands in for the function of vm->primitive_routine, and ends the run at a finding.
Oop effects_run_checked(Vm *vm, Oop *args, uint32_t argument_count);

#endif  // VM_RUNTIME_SENDS_EFFECTS_H_
