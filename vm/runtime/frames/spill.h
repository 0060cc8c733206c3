// Stacks that outgrow their segment. A context of the usual size has room for 16 or 56 values, and
// most use three or four, so those made here are *short*: just large enough for their own code.
// That halves what a deep recursion takes. Only pushing more than its code would can tell a short
// context from another, and it is lengthened first.
#ifndef VM_RUNTIME_FRAMES_SPILL_H_
#define VM_RUNTIME_FRAMES_SPILL_H_

#include "vm/runtime/state/state.h"

// Flushes the current segment if vm->frame is past its limit, and answers whether it did.
bool spill_stack_if_full(Vm *vm);

// Replaces a short context by one of the size that its method asks for, as a become would, and
// answers that. It answers 0, changing nothing, if the context is not short, if that size would not
// hold `stack_size` values either, or if memory is lacking.
Oop spill_lengthen(Vm *vm, Oop context, uint64_t stack_size);
// For a save, since other VMs lengthen none. No context may be married. It may collect.
void spill_lengthen_all(Vm *vm);

#endif  // VM_RUNTIME_FRAMES_SPILL_H_
