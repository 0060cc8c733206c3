// What follows when the image changes an object that code relies on.
#ifndef VM_RUNTIME_CHANGES_H_
#define VM_RUNTIME_CHANGES_H_

#include "vm/runtime/vm.h"

// The method is about to change: nothing runs or calls its routines any more. Frames of theirs
// become contexts, which will be resumed in the new code.
void changes_discard_routines(Vm *vm, Oop method);

// heap_become, and what it means for frames and code.
HeapStatus changes_become(Vm *vm, Oop sources, Oop targets, HeapBecome kind);

#endif  // VM_RUNTIME_CHANGES_H_
