// Builds the graph by abstract interpretation of instructions. What must be known in order to go on
// happens here: inlining, speculating on feedback, and following types, slots and new objects along
// each path, since those decide what a later send finds. The rest is left to the passes.
//
// paths/ keeps what is known and makes nodes; forms/ stands in for primitives; the files here walk
// the instructions. They call each other as the code nests: instructions.h walks a routine, and
// hands its loops to loops.h and its sends to sends.h, whose inlining.h walks the next routine.
#ifndef VM_COGIT_OPTIMIZER_BUILD_BUILDER_H_
#define VM_COGIT_OPTIMIZER_BUILD_BUILDER_H_

#include "vm/cogit/optimizer/broker/broker.h"

// Fills the broker's graph. Decisions about inlining are added to `trace`, if that is not NULL.
void graph_build(Broker *broker, FILE *trace);

#endif  // VM_COGIT_OPTIMIZER_BUILD_BUILDER_H_
