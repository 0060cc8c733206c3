// When a routine is optimised. Each call and loop turn in baseline code takes one from its budget.
// When that runs out the routine joins a queue (queue.h), or moves up in it, and goes on running.
// The hottest go to the compiler's thread (backlog.h); the VM's thread only answers its questions
// and installs its code, at event checks. While compiling has taken a small share of the run, the
// queue also gets routines that are likely to become hot (survey.h, warm_up.h). Stress modes change
// the numbers, and how the two take turns.
#ifndef VM_COGIT_TIERING_POLICY_H_
#define VM_COGIT_TIERING_POLICY_H_

#include "vm/runtime/vm.h"

// Fills vm->optimizer and vm->cogit->optimizer, once the stubs exist. If memory is short it leaves
// both NULL.
void tiering_install(Vm *vm);

#endif  // VM_COGIT_TIERING_POLICY_H_
