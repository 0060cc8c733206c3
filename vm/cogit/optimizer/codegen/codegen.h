// From the graph to machine code: layout.h orders the blocks, liveness.h finds where each value is
// needed, and emit.c walks them once.
//
// Registers are allocated in that walk, as a linear scan that splits a value's life wherever it
// has to: a value gets a register when it is made or needed, and loses it to the frame when its
// next use is the furthest. The first edge into a block settles where the values are there; later
// edges move them to match, and a value that flows into a phi is steered to that phi's register.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_CODEGEN_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_CODEGEN_H_

#include "vm/cogit/optimizer/broker/broker.h"

// Where the code goes, and what it calls.
typedef struct Target {
  Lir *lir;  // Empty.
  Code *code;
  const Stubs *stubs;
  const Optimizer *optimizer;  // For its stubs and data.
} Target;

// The code's data holds its countdowns, and from here on its pool.
static inline uint32_t codegen_pool_offset(const Graph *graph) {
  return (graph->probes.count + 1) / 2 * (uint32_t)sizeof(Oop);
}

// Leaves the broker's graph assembled in the target's buffer, and gives its code the maps.
void graph_emit(const Broker *broker, Target target);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_CODEGEN_H_
