// Dominators, loops and frequencies. A pass that changes edges must find them again.
#ifndef VM_COGIT_OPTIMIZER_IR_FLOW_H_
#define VM_COGIT_OPTIMIZER_IR_FLOW_H_

#include "vm/cogit/optimizer/ir/graph.h"

// Drops the blocks that the first does not lead to, and fills in each block's dominator,
// innermost loop and frequency. No edge from a dropped block may lead to one that stays.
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

// Whether the value is made outside the loop. `homes` are from flow_blocks_of_nodes.
static inline bool flow_is_invariant(Block *const *homes, const Loop *loop, const Node *value) {
  return !node_is_variable(value) || !block_is_in_loop(homes[value->number], loop);
}

#define FOR_EACH_BLOCK_IN(block, graph, of_loop)                                      \
  for (Block **block##_place = (graph)->blocks.items + (of_loop)->header->id, *block; \
       block##_place <= (graph)->blocks.items + (of_loop)->last_id; block##_place++)  \
    if (block = *block##_place, block_is_in_loop(block, of_loop))

// The share of the runs of `from` that go on to its successor `to`. Never 0.
float flow_edge_probability(const Block *from, const Block *to);

// A routine begins with a branch, whose one arm serves events and whose other is empty. This is the
// call in the first, with the snapshot of the routine's start; NULL if there is no such branch.
Node *flow_first_events(const Graph *graph);
// Takes the empty arm always.
void flow_drop_first_events(Graph *graph);

// Each variable's block, by Node.number.
Block **flow_blocks_of_nodes(const Graph *graph);
// A number for each node, likewise. Where one node dominates another and they have the same, no
// path between them passes a loop's header or a node with any of these NodeTraits.
const uint32_t *flow_epochs(const Graph *graph, uint32_t traits);

#endif  // VM_COGIT_OPTIMIZER_IR_FLOW_H_
