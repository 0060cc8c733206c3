// From the graph to machine code: layout.h orders the blocks, liveness.h finds where each value is
// needed, and emit.c walks them once.
//
// Registers are allocated in that walk, as a linear scan that splits a value's life wherever it
// has to: a value gets a register when it is made or needed, and loses it to the frame when its
// next use is the furthest. The first edge into a block settles where the values are there; later
// edges move them to match, and a value that flows into a phi is steered to that phi's register.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_CODEGEN_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_CODEGEN_H_

#include "vm/cogit/optimizer/deopt/code.h"
#include "vm/cogit/optimizer/ir/graph.h"

// Installs machine code in `code`, with its pool and maps. False if the zone is full.
bool graph_emit(Vm *vm, Graph *graph, Code *code);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_CODEGEN_H_
