// What is done to the whole graph between building it and generating its code. A pass takes a graph
// that verifies, with its dominators and loops, and leaves one; it reads nothing but the graph.
#ifndef VM_COGIT_OPTIMIZER_PASSES_PASSES_H_
#define VM_COGIT_OPTIMIZER_PASSES_PASSES_H_

#include <stdio.h>

#include "vm/cogit/optimizer/ir/flow.h"
#include "vm/cogit/optimizer/passes/list.h"

#define X(name) void pass_##name(Graph *graph);
OPTIMIZER_PASSES(X)
#undef X

typedef struct PassOptions {
  uint32_t skipped;  // Bit (1 << Pass)
  bool verifies;     // At the end, and aborts with the fault. A debug build does after each.
  FILE *trace;       // Gets the graph after each, unless it is NULL.
} PassOptions;

// Takes the graph as the builder leaves it.
void passes_run(Graph *graph, PassOptions options);

#endif  // VM_COGIT_OPTIMIZER_PASSES_PASSES_H_
