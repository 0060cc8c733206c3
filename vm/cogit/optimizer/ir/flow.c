#include "vm/cogit/optimizer/ir/flow.h"

static void drop_unreachable_blocks(Graph *graph) {
  uint32_t kept = 0;
  FOR_EACH_BLOCK(block, graph) {
    if (kept != 0 && block->predecessor_count == 0) continue;
    block->id = kept;
    block->is_loop_header = block->is_loop_header && block->predecessor_count > 1;
    block->loop = NULL;
    graph->blocks.items[kept++] = block;
  }
  graph->blocks.count = kept;
}

static Block *common_dominator(Block *a, Block *b) {
  while (a != b) {
    if (a->id > b->id) {
      a = a->dominator;
    } else {
      b = b->dominator;
    }
  }
  return a;
}

// Every loop has one entry, so back edges change nothing and one round is enough.
static void find_dominators(const Graph *graph) {
  FOR_EACH_BLOCK(block, graph) {
    block->dominator = block->id == 0 ? NULL : block->predecessors[0];
    for (uint32_t i = 1; i < block->predecessor_count && !block->is_loop_header; i++)
      block->dominator = common_dominator(block->dominator, block->predecessors[i]);
  }
}

// Numbers the tree in preorder, so that each block dominates one range.
static void number_dominated(const Graph *graph) {
  uint32_t *sizes = ARENA_NEW(graph->arena, uint32_t, graph->blocks.count);
  for (uint32_t id = graph->blocks.count; id-- > 1;)
    sizes[graph->blocks.items[id]->dominator->id] += ++sizes[id];
  FOR_EACH_BLOCK(block, graph) {
    // Until all its children have their ranges, last_dominated is the last number given out.
    block->first_dominated = block->last_dominated =
        block->id == 0 ? 0 : block->dominator->last_dominated + 1;
    if (block->id != 0) block->dominator->last_dominated += sizes[block->id];
  }
}

// Outer headers come first, so each block ends up with its innermost loop.
static void find_loops(const Graph *graph) {
  Block **stack = ARENA_NEW(graph->arena, Block *, graph->blocks.count);
  FOR_EACH_BLOCK(header, graph) {
    if (!header->is_loop_header) continue;
    Loop *loop = ARENA_NEW(graph->arena, Loop, 1);
    loop->outer = header->loop;
    if (loop->outer != NULL) loop->outer->has_inner_loops = true;
    loop->header = header;
    header->loop = loop;
    uint32_t depth = 0;
    stack[depth++] = header;
    while (depth > 0) {
      const Block *block = stack[--depth];
      for (uint32_t p = block == header ? 1 : 0; p < block->predecessor_count; p++) {
        Block *predecessor = block->predecessors[p];
        if (predecessor->loop == loop) continue;
        predecessor->loop = loop;
        stack[depth++] = predecessor;
      }
    }
  }
}

void flow_analyze(Graph *graph) {
  drop_unreachable_blocks(graph);
  find_dominators(graph);
  number_dominated(graph);
  find_loops(graph);
}

Block **flow_blocks_of_nodes(const Graph *graph) {
  Block **blocks = ARENA_NEW(graph->arena, Block *, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(phi, block->phis) blocks[phi->number] = block;
    FOR_EACH_NODE(node, block->first) blocks[node->number] = block;
  }
  return blocks;
}
