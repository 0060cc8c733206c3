// Numbers the nodes, and finds where each value is live and where it is used.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_LIVENESS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_LIVENESS_H_

#include "vm/cogit/optimizer/ir/graph.h"

// The value itself, and the others that have the same word of the frame.
#define FOR_EACH_SHARER(each, value)         \
  for (Node *each = (value); (each) != NULL; \
       (each) = (each)->sharer == (value) ? NULL : (each)->sharer)

// After graph_lay_out.
void graph_compute_liveness(Graph *graph);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_LIVENESS_H_
