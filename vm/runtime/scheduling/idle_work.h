// A server has time while it waits for its first requests, and none once they come. So it prepares
// its heap then, and compiles the methods that start-up has run more than once. This is done once,
// in steps so short that a request need not wait.
//
// Then it watches a few sleeps, and optimises what runs between them, such as Pharo's 60 Hz loop.
// Such code always finds the CPU's caches cold, so it costs many times what its count suggests.
#ifndef VM_RUNTIME_SCHEDULING_IDLE_WORK_H_
#define VM_RUNTIME_SCHEDULING_IDLE_WORK_H_

#include <stdbool.h>

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// For an idle VM. False if it should sleep: it waits for no descriptor, or has nothing to do now.
bool idle_work_step(Vm *vm);

#endif  // VM_RUNTIME_SCHEDULING_IDLE_WORK_H_
