// The longer instructions, and the unusual cases of the others: what the interpreter and baseline
// code share. Those that answer an outcome act on vm->frame, which is not optimised.
#ifndef VM_RUNTIME_OPERATIONS_H_
#define VM_RUNTIME_OPERATIONS_H_

#include "vm/runtime/vm.h"

// These two neither collect nor need the frame's position. `operands` are the values that the
// instruction takes from the stack.
Oop operation_new_closure(Vm *vm, Frame *frame, const Instruction *instruction,
                          const Oop *operands);
Oop operation_new_array(Vm *vm, const Instruction *instruction, const Oop *operands);

// Any PUSH_CONTEXT_FIELD or PUSH_REMOTE. The frame awaits the value, after the instruction.
Oop operation_fetch(Vm *vm, Instruction *instruction);

// Any store into an object. The frame stands after the instruction, awaiting nothing.
Oop operation_store(Vm *vm, Instruction *instruction, Oop value);

// These move the frame to where the image expects to find it.
Oop operation_must_be_boolean(Vm *vm, Instruction *jump, Oop value);
Oop operation_invalid(Vm *vm, Instruction *instruction);
Oop operation_after_return(Vm *vm, Instruction *instruction);
// A frame that stands at its CALL_PRIMITIVE was parked.
Oop operation_retry_primitive(Vm *vm);

#endif  // VM_RUNTIME_OPERATIONS_H_
