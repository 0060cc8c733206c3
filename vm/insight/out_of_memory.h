// --heap-on-out-of-memory.
#ifndef VM_INSIGHT_OUT_OF_MEMORY_H_
#define VM_INSIGHT_OUT_OF_MEMORY_H_

#include "vm/runtime/vm.h"

// False, with errno, if no file could be made there.
bool out_of_memory_arm(const char *path);

// For the Observer.
void out_of_memory_note_full_collection(Vm *vm);
void out_of_memory_note_shortage(Vm *vm, bool is_refusal);
void out_of_memory_serve(Vm *vm);

#endif  // VM_INSIGHT_OUT_OF_MEMORY_H_
