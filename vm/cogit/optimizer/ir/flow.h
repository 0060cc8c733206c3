// Dominators and loops. A pass that changes edges must find them again.
#ifndef VM_COGIT_OPTIMIZER_IR_FLOW_H_
#define VM_COGIT_OPTIMIZER_IR_FLOW_H_

#include "vm/cogit/optimizer/ir/graph.h"

// Drops the blocks that the first does not lead to, and fills in each block's dominator and
// innermost loop. No edge from a dropped block may lead to one that stays.
void flow_analyze(Graph *graph);

// A block dominates itself.
static inline bool block_dominates(const Block *block, const Block *other) {
  return block->first_dominated <= other->first_dominated &&
         other->first_dominated <= block->last_dominated;
}

// Every block is in the loop NULL.
static inline bool block_is_in_loop(const Block *block, const Loop *loop) {
  const Loop *own = block->loop;
  while (own != NULL && own != loop) own = own->outer;
  return own == loop;
}

// Each variable's block, by Node.number.
Block **flow_blocks_of_nodes(const Graph *graph);

#endif  // VM_COGIT_OPTIMIZER_IR_FLOW_H_
