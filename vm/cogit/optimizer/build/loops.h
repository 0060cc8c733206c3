// Loops. A header assumes the best: that values do not change, keep their types, stay unboxed or
// virtual. What the back edge contradicts becomes a hint, and the loop is built again.
//
// Other processes may run at a back edge, so no slot's value is known at a header. A loop
// without calls therefore gets a second copy of its body, which inherits the first's checks and
// loads and has no safepoint: to serve an event it leaves, and comes back through the first.
#ifndef VM_COGIT_OPTIMIZER_BUILD_LOOPS_H_
#define VM_COGIT_OPTIMIZER_BUILD_LOOPS_H_

#include "vm/cogit/optimizer/build/paths/merge.h"

// Builds the loop at `header` from the current state, and leaves none.
void loop_build(Builder *b, uint32_t header);

#endif  // VM_COGIT_OPTIMIZER_BUILD_LOOPS_H_
