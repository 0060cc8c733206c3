// Whether what one node has read still holds after another, for the passes that move or remove
// readers.
//
// At a safepoint another process, a callback or the callee may write anything, but mostly does not.
// So a value may be kept across one if a *recheck* follows it: the slot is read again, and the code
// is left should it differ. What was proved of the old value then holds without being checked
// again, and a loop's check for events, which seldom calls, costs its turns nothing.
//
//   serve_events [s]                      serve_events [s]
//                                         v9 = load_field(8) v0
//                                         check_same v9 v1 [s]
//
// An instruction whose recheck has failed is unstable from then on, and reads memory every time.
// A frame that waits with a kept object is deoptimised before old space is marked, lest the object
// outlive its slot.
#ifndef VM_COGIT_OPTIMIZER_PASSES_MEMORY_H_
#define VM_COGIT_OPTIMIZER_PASSES_MEMORY_H_

#include "vm/cogit/optimizer/ir/flow.h"

typedef enum Interference { LEAVES_ALONE, NEEDS_RECHECK, MAY_CHANGE } Interference;

Interference memory_interference(const Graph *graph, const Node *writer, const Node *reader);

// In instructions, roughly: what it saves not to run a reader, and what its recheck costs.
// `is_checked` comes from memory_find_checked.
float memory_saving(const bool *is_checked, const Node *reader);
float memory_recheck_cost(const Node *call);
// By Node.number: the values whose class is tested, or that are unboxed.
const bool *memory_find_checked(const Graph *graph);

static inline bool memory_is_part_of_recheck(const Node *node) {
  return node->reason == REASON_CHANGED;
}
// The call's own snapshot, with its result pushed.
Snapshot *memory_snapshot_after(Graph *graph, Node *call);
bool memory_is_rechecked(const Node *call, const Node *reader);
// Does nothing if it is already.
void memory_recheck(Graph *graph, Node *call, Node *reader);

#endif  // VM_COGIT_OPTIMIZER_PASSES_MEMORY_H_
