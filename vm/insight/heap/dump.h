// Writing the heap of a running image, which then goes on.
#ifndef VM_INSIGHT_HEAP_DUMP_H_
#define VM_INSIGHT_HEAP_DUMP_H_

#include "vm/runtime/vm.h"

// At an event check, or with a borrowed VM. The image is told nothing, and its shut-down actions do
// not run, so the file is for analysis and not for resuming.
bool dump_write(Vm *vm, int descriptor, SnapshotError *error);

#endif  // VM_INSIGHT_HEAP_DUMP_H_
