// Checks what every pass may take for granted of a graph.
#ifndef VM_COGIT_OPTIMIZER_IR_VERIFIER_H_
#define VM_COGIT_OPTIMIZER_IR_VERIFIER_H_

#include "vm/cogit/optimizer/ir/graph.h"

typedef struct GraphFault {
  const char *rule;  // That is broken, or NULL.
  const Block *block;
  const Node *node;  // NULL if the fault is the block's.
} GraphFault;

// The graph has been through flow_analyze.
GraphFault graph_verify(const Graph *graph);

#endif  // VM_COGIT_OPTIMIZER_IR_VERIFIER_H_
