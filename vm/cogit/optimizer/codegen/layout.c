#include "vm/cogit/optimizer/codegen/layout.h"

#include "vm/cogit/optimizer/ir/flow.h"

static const float cold_probability = 0.015F;
// A path that jumps aside and back takes two jumps, and one that it is jumped over makes the others
// take one. So a merge does not wait for paths that have less than a third of its runs.
static const float awaited_share = 0.67F;

static bool is_cold_edge(const Block *from, const Block *to) {
  if (from->is_cold) return true;
  if (from->successor_count < 2) return false;
  const float probability =
      to == from->successors[1] ? from->failure_probability : 1 - from->failure_probability;
  // However rarely a turn leaves a loop, each entry does.
  return probability == 0 || (probability < cold_probability && block_is_in_loop(to, from->loop));
}

// Answers, by block, how often its warm edges lead forward to it.
static float *find_cold_blocks(const Graph *graph) {
  float *inflows = ARENA_NEW(graph->arena, float, graph->blocks.count);
  for (uint32_t i = 1; i < graph->blocks.count; i++) {
    Block *block = graph->blocks.items[i];
    const uint32_t forward = block->is_loop_header ? 1 : block->predecessor_count;
    for (uint32_t p = 0; p < forward; p++) {
      const Block *from = block->predecessors[p];
      if (!is_cold_edge(from, block))
        inflows[i] += from->frequency * flow_edge_probability(from, block);
    }
    block->is_cold = inflows[i] == 0;
  }
  return inflows;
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
  const float *inflows = find_cold_blocks(graph);
  float *arrived = ARENA_NEW(graph->arena, float, graph->blocks.count);
  Block **order = graph->order = ARENA_NEW(graph->arena, Block *, graph->blocks.count + 1);
  uint32_t count = 0;
  ready[count++] = graph->blocks.items[0];
  for (const Loop *loop = NULL; count > 0;) {
    Block *block = *order++ = take_next(ready, &count, loop);
    loop = block->loop;
    const bool is_second_likelier = block->successor_count < 2 || block->failure_probability > 0.5F;
    for (uint32_t i = 0; i < block->successor_count; i++) {
      Block *next = block->successors[is_second_likelier ? i : 1 - i];
      if (next->id <= block->id || next->is_cold || next->is_ready) continue;
      arrived[next->id] += block->frequency * flow_edge_probability(block, next);
      next->is_ready = arrived[next->id] >= awaited_share * inflows[next->id];
      if (next->is_ready) ready[count++] = next;
    }
  }
  FOR_EACH_BLOCK(block, graph) {
    if (block->is_cold) *order++ = block;
  }
}
