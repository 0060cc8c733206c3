// A server has time while it waits for its first requests, and none once they come. So it prepares
// its heap then, and compiles the methods that start-up has run more than once. This is done once,
// in steps so short that a request need not wait.
#ifndef VM_RUNTIME_SCHEDULING_WARM_UP_H_
#define VM_RUNTIME_SCHEDULING_WARM_UP_H_

#include <stdbool.h>

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// For an idle VM. False if it waits for no descriptor, or if all has been done.
bool warm_up_step(Vm *vm);

#endif  // VM_RUNTIME_SCHEDULING_WARM_UP_H_
