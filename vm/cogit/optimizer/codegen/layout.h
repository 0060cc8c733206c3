// The order of blocks: each loop in one piece, the likelier successor next, cold blocks last. A
// block follows at least one of its predecessors, and those that bring it most of its runs.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_LAYOUT_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_LAYOUT_H_

#include "vm/cogit/optimizer/ir/graph.h"

// Finds the cold blocks, and fills `order`.
void graph_lay_out(Graph *graph);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_LAYOUT_H_
