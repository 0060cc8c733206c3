#include "vm/cogit/optimizer/codegen/layout.h"

#include "vm/cogit/optimizer/ir/flow.h"

static const float cold_probability = 0.015F;

static bool is_cold_edge(const Block *from, const Block *to) {
  if (from->is_cold) return true;
  if (from->successor_count < 2) return false;
  const float probability =
      to == from->successors[1] ? from->failure_probability : 1 - from->failure_probability;
  // However rarely a turn leaves a loop, each entry does.
  return probability == 0 || (probability < cold_probability && block_is_in_loop(to, from->loop));
}

// Also counts the warm edges that lead forward to each block.
static void find_cold_blocks(const Graph *graph) {
  for (uint32_t i = 1; i < graph->blocks.count; i++) {
    Block *block = graph->blocks.items[i];
    const uint32_t forward = block->is_loop_header ? 1 : block->predecessor_count;
    for (uint32_t p = 0; p < forward; p++)
      block->warm_edges += !is_cold_edge(block->predecessors[p], block);
    block->is_cold = block->warm_edges == 0;
  }
}

// Takes the newest ready block of the innermost loop that has one.
static Block *take_next(Block **ready, uint32_t *count, const Loop *loop) {
  for (;; loop = loop->outer) {
    for (uint32_t i = *count; i-- > 0;) {
      Block *block = ready[i];
      if (!block_is_in_loop(block, loop)) continue;
      memmove(&ready[i], &ready[i + 1], (--*count - i) * sizeof *ready);
      return block;
    }
  }
}

void graph_lay_out(Graph *graph) {
  Block **ready = ARENA_NEW(graph->arena, Block *, graph->blocks.count);
  find_cold_blocks(graph);
  Block **order = graph->order = ARENA_NEW(graph->arena, Block *, graph->blocks.count + 1);
  uint32_t count = 0;
  ready[count++] = graph->blocks.items[0];
  for (const Loop *loop = NULL; count > 0;) {
    Block *block = *order++ = take_next(ready, &count, loop);
    loop = block->loop;
    for (uint32_t i = 0; i < block->successor_count; i++) {
      Block *successor =
          block
              ->successors[block->successor_count == 2 && block->failure_probability <= 0.5F ? 1 - i
                                                                                             : i];
      if (successor->id > block->id && !successor->is_cold && --successor->warm_edges == 0)
        ready[count++] = successor;
    }
  }
  for (uint32_t i = 0; i < graph->blocks.count; i++) {
    Block *block = graph->blocks.items[i];
    if (block->is_cold) *order++ = block;
  }
}
