// One run of the optimiser's passes, in two halves of about equal length: making the graph, and
// making machine code of it. Smalltalk may run in between (see pacing.h), and the graph then waits
// as the optimiser's one *draft*.
//
// Only the first half reads objects or feedback. A draft is registered as a Code with no machine
// code, so whatever would drop the finished code drops the draft, and collections update its pool.
#ifndef VM_COGIT_OPTIMIZER_COMPILATION_H_
#define VM_COGIT_OPTIMIZER_COMPILATION_H_

#include "vm/cogit/optimizer/deopt/code.h"

// Leaves code, a draft, or neither if it gives up. There must be no draft yet. `frame` is as for
// broker_for. Both functions renew the budget of the routine that they work on.
void compilation_start(Vm *vm, Routine *routine, Frame *frame, const Instruction *loop_entry);

void compilation_finish_draft(Vm *vm);

#endif  // VM_COGIT_OPTIMIZER_COMPILATION_H_
