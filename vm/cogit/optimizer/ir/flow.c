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
    loop->last_id = header->id;
    uint32_t depth = 0;
    stack[depth++] = header;
    while (depth > 0) {
      const Block *block = stack[--depth];
      for (uint32_t p = block == header ? 1 : 0; p < block->predecessor_count; p++) {
        Block *predecessor = block->predecessors[p];
        if (predecessor->loop == loop) continue;
        predecessor->loop = loop;
        if (predecessor->id > loop->last_id) loop->last_id = predecessor->id;
        stack[depth++] = predecessor;
      }
    }
  }
}

// ---- Frequencies, after Wu and Larus: each loop by itself, innermost first, and then the whole

static const float least_probability = 1e-4F, least_frequency = 1e-20F, most_frequency = 1e20F;

float flow_edge_probability(const Block *from, const Block *to) {
  if (from->successor_count < 2) return 1;
  const float share =
      to == from->successors[1] ? from->failure_probability : 1 - from->failure_probability;
  return share > least_probability ? share : least_probability;
}

// Along its predecessors `first` to before `end`.
static float inflow(const Block *block, uint32_t first, uint32_t end) {
  float sum = 0;
  for (uint32_t i = first; i < end; i++)
    sum += block->predecessors[i]->frequency * flow_edge_probability(block->predecessors[i], block);
  return sum;
}

static void take_inflow(Block *block) {
  const float sum = block->is_loop_header ? inflow(block, 0, 1) * block->loop->turns
                                          : inflow(block, 0, block->predecessor_count);
  block->frequency = sum < least_frequency  ? least_frequency
                     : sum > most_frequency ? most_frequency
                                            : sum;
}

static void count_turns(const Graph *graph, Loop *loop) {
  Block *header = loop->header;
  header->frequency = 1;
  FOR_EACH_BLOCK_IN(block, graph, loop) {
    if (block != header) take_inflow(block);
  }
  const float leaving = 1 - inflow(header, 1, header->predecessor_count);
  loop->turns = 1 / (leaving > least_probability ? leaving : least_probability);
}

static void find_frequencies(const Graph *graph) {
  Block **blocks = graph->blocks.items;
  for (uint32_t id = graph->blocks.count; id-- > 0;) {
    if (blocks[id]->is_loop_header) count_turns(graph, blocks[id]->loop);
  }
  blocks[0]->frequency = 1;
  for (uint32_t id = 1; id < graph->blocks.count; id++) take_inflow(blocks[id]);
}

void flow_analyze(Graph *graph) {
  drop_unreachable_blocks(graph);
  find_dominators(graph);
  number_dominated(graph);
  find_loops(graph);
  find_frequencies(graph);
}

Block **flow_blocks_of_nodes(const Graph *graph) {
  Block **blocks = ARENA_NEW(graph->arena, Block *, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(phi, block->phis) blocks[phi->number] = block;
    FOR_EACH_NODE(node, block->first) blocks[node->number] = block;
  }
  return blocks;
}

const uint32_t *flow_epochs(const Graph *graph, uint32_t traits) {
  uint32_t *epochs = ARENA_NEW(graph->arena, uint32_t, graph->nodes_made);
  uint32_t *at_ends = ARENA_NEW(graph->arena, uint32_t, graph->blocks.count);
  uint32_t last = 0;
  FOR_EACH_BLOCK(block, graph) {
    uint32_t epoch = block->id == 0 ? 0 : at_ends[block->predecessors[0]->id];
    for (uint32_t i = 1; i < block->predecessor_count; i++) {
      if (block->is_loop_header || at_ends[block->predecessors[i]->id] != epoch) epoch = ++last;
    }
    FOR_EACH_NODE(node, block->first) {
      epochs[node->number] = epoch;
      if (node_has(node, traits)) epoch = ++last;
    }
    at_ends[block->id] = epoch;
  }
  return epochs;
}

Node *flow_first_events(const Graph *graph) {
  const Block *entry = graph->blocks.items[0];
  return entry->last->operation == NODE_CHECK_STACK ? entry->successors[1]->first : NULL;
}

void flow_drop_first_events(Graph *graph) {
  Block *entry = graph->blocks.items[0];
  Block *quiet = entry->successors[0];
  Block *body = quiet->successors[0];
  FOR_EACH_NODE(phi, body->phis)
  phi->replacement = phi->inputs[block_predecessor_index(body, quiet)];
  entry->last->operation = NODE_GOTO;
  entry->successors[1]->predecessor_count = 0;
  entry->successor_count = 1;
  body->predecessors[0] = quiet;
  body->predecessor_count = 1;
  flow_analyze(graph);
  if (body->phis != NULL) graph_apply_replacements(graph);
}
