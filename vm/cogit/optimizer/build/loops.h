// Loops. A header assumes the best: that values do not change, keep their types, stay unboxed or
// virtual. What the back edge contradicts becomes a hint, and the loop is built again.
//
// Other processes may run at a back edge, so no slot's value is known at a header; the passes find
// what stays the same. A temporary that is nil in the first turn would have its floats boxed and
// its objects allocated in every turn. Such a loop, if it makes no calls, gets a second copy of its
// body: to serve an event that one leaves, and comes back through the first.
#ifndef VM_COGIT_OPTIMIZER_BUILD_LOOPS_H_
#define VM_COGIT_OPTIMIZER_BUILD_LOOPS_H_

#include "vm/cogit/optimizer/build/paths/merge.h"

// Builds the loop at `header` from the current state, and leaves none.
void loop_build(Builder *b, uint32_t header);

#endif  // VM_COGIT_OPTIMIZER_BUILD_LOOPS_H_
