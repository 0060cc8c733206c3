#include "vm/cogit/optimizer/codegen/liveness.h"

#include "vm/cogit/optimizer/codegen/sets.h"

static void number_value(Graph *graph, Node *node, uint32_t position) {
  node->first_position = node->last_position = position;
  if (node->representation == REP_NONE) return;
  node->id = graph->value_count++;
  graph->values[node->id] = node;
}

static void number_nodes(Graph *graph) {
  uint32_t count = 1;
  for (Block **order = graph->order; *order != NULL; order++) {
    for (const Node *node = (*order)->phis; node != NULL; node = node->next) count++;
    for (const Node *node = (*order)->first; node != NULL; node = node->next) count++;
  }
  graph->nodes = ARENA_NEW(graph->arena, Node *, count);
  graph->values = ARENA_NEW(graph->arena, Node *, count);
  uint32_t position = 0;
  for (Block **order = graph->order; *order != NULL; order++) {
    Block *block = *order;
    float calls = 0;
    block->first_position = position + 1;
    for (Node *phi = block->phis; phi != NULL; phi = phi->next)
      number_value(graph, phi, block->first_position);
    for (Node *node = block->first; node != NULL; node = node->next) {
      graph->nodes[++position] = node;
      number_value(graph, node, position);
      node->block = block;
      if (node_has(node, CLOBBERS_REGISTERS)) calls += block->frequency;
    }
    block->last_position = position;
    for (Loop *loop = block->loop; loop != NULL && loop->header->is_cold == block->is_cold;
         loop = loop->outer) {
      loop->last_position = position;
      loop->calls_per_turn += calls / loop->header->frequency;
    }
  }
  graph->set_words = graph->value_count / 64 + 1;
}

static void extend(Node *node, uint32_t position) {
  if (position < node->first_position) node->first_position = position;
  if (position > node->last_position) node->last_position = position;
}

static void add_values(uint64_t *set, Node *const *values, uint32_t count, uint32_t position) {
  for (uint32_t i = 0; i < count; i++) {
    if (!node_is_variable(values[i])) continue;
    set_add(set, values[i]->id);
    extend(values[i], position);
  }
}

// Fills live_in with what the block itself reads from outside, and `defined` with what it makes.
static void summarize(const Graph *graph, Block *block, uint64_t *defined) {
  const Snapshot *previous = NULL;
  for (uint32_t position = block->last_position; position >= block->first_position; position--) {
    const Node *node = graph->nodes[position];
    if (node->representation != REP_NONE) set_add(defined, node->id);
    add_values(block->live_in, node->inputs, node->input_count, position);
    if (node->snapshot != NULL && node->snapshot != previous) {
      previous = node->snapshot;
      add_values(block->live_in, previous->values, previous->value_count, position);
    }
  }
  for (const Node *phi = block->phis; phi != NULL; phi = phi->next) set_add(defined, phi->id);
  if (block->successor_count != 1 || block->successors[0]->phis == NULL) return;
  const uint32_t index = block_predecessor_index(block->successors[0], block);
  for (Node *phi = block->successors[0]->phis; phi != NULL; phi = phi->next) {
    add_values(block->live_out, &phi->inputs[index], 1, block->last_position);
    Node *input = phi->inputs[index];
    if (node_is_variable(input) && !block->is_cold &&
        (input->phi == NULL || input->phi->block->frequency <= phi->block->frequency))
      input->phi = phi;
  }
}

static void solve(const Graph *graph) {
  const uint32_t words = graph->set_words;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = graph->blocks.count; i-- > 0;) {
      const Block *block = graph->blocks.items[i];
      const uint64_t *defined = block->live_out + words;
      for (uint32_t word = 0; word < words; word++) {
        for (uint32_t s = 0; s < block->successor_count; s++)
          block->live_out[word] |= block->successors[s]->live_in[word];
        const uint64_t live = (block->live_in[word] | block->live_out[word]) & ~defined[word];
        changed = changed || (block->is_loop_header && live != block->live_in[word]);
        block->live_in[word] = live;
      }
    }
  }
}

static void note_use(Node *node, uint32_t position) {
  if (!node_is_variable(node)) return;
  if (node->uses != NULL) node->uses[node->use_count] = position;
  node->use_count++;
}

static void mark_read(const Graph *graph) {
  VECTOR(Node *) work = {0};
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) VECTOR_ADD(graph->arena, work, node);
    while (work.count > 0) {
      const Node *reader = work.items[--work.count];
      for (uint32_t i = 0; i < reader->input_count; i++) {
        Node *input = reader->inputs[i];
        if (!input->is_read && input->operation == NODE_PHI) VECTOR_ADD(graph->arena, work, input);
        input->is_read = true;
      }
    }
  }
}

// ---- A phi and what flows into it need no move if they share a word of the frame

enum { MOST_SHARERS = 24 };

static bool is_among(const Node *value, Node *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (values[i] == value) return true;
  }
  return false;
}

// Whether the code needs `value` once it has made `other`, or as it does. Both are in a block.
static bool outlives_making_of(const Node *value, const Node *other) {
  const Block *block = other->block;
  if (other->operation == NODE_PHI)
    return set_has(block->live_in, value->id) ||
           (value->operation == NODE_PHI && value->block == block);
  if (value->block == block && value->operation != NODE_PHI) return true;
  if (set_has(block->live_out, value->id)) return true;
  if (value->block != block && !set_has(block->live_in, value->id)) return false;
  const Snapshot *seen = NULL;
  for (const Node *node = other; node != NULL; node = node->next) {
    const Snapshot *snapshot = node->snapshot;
    if ((node != other && is_among(value, node->inputs, node->input_count)) ||
        (snapshot != NULL && snapshot != seen &&
         is_among(value, snapshot->values, snapshot->value_count)))
      return true;
    if (snapshot != NULL) seen = snapshot;
  }
  return false;
}

// In SSA form, two values are live together only if one is live where the other is defined.
static bool interfere(const Node *a, const Node *b) {
  return a == b || outlives_making_of(a, b) || outlives_making_of(b, a);
}

static void share_word(Node *phi, Node *input) {
  uint32_t pairs = 0;
  FOR_EACH_SHARER(a, phi) {
    FOR_EACH_SHARER(b, input) {
      if (interfere(a, b) || ++pairs > MOST_SHARERS) return;
    }
  }
  Node *after_phi = phi->sharer != NULL ? phi->sharer : phi;
  phi->sharer = input->sharer != NULL ? input->sharer : input;
  input->sharer = after_phi;
}

static void share_words(const Graph *graph) {
  for (uint32_t id = graph->blocks.count; id-- > 0;) {
    FOR_EACH_NODE(phi, graph->blocks.items[id]->phis) {
      for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = phi->inputs[i];
        // A float that only snapshots read is likely to be in the frame by then.
        if (input->operation == NODE_PHI ||
            (node_is_variable(input) && phi->representation == REP_FLOAT && !phi->is_read))
          share_word(phi, input);
      }
    }
  }
}

static void measure_pressure(const Graph *graph, Loop *loop) {
  const uint32_t first = loop->header->first_position;
  uint16_t(*ends)[2] =
      arena_allocate(graph->arena, (loop->last_position - first + 1) * sizeof *ends);
  uint32_t live[2] = {0};
  for (uint32_t position = first; position <= loop->last_position; position++) {
    const Node *node = graph->nodes[position];
    const bool is_float = node->representation == REP_FLOAT;
    if (node->representation != REP_NONE) {
      live[is_float]++;
      ends[smaller_of(node->last_position, loop->last_position) - first][is_float]++;
    }
    for (int kind = 0; kind < 2; kind++) {
      if (live[kind] > loop->pressures[kind]) loop->pressures[kind] = live[kind];
      live[kind] -= ends[position - first][kind];
    }
  }
}

// The first time it counts them, and the second it lists them.
static void note_uses(const Graph *graph) {
  for (Block **order = graph->order; *order != NULL; order++) {
    const Block *block = *order;
    for (uint32_t position = block->first_position; position <= block->last_position; position++) {
      const Node *node = graph->nodes[position];
      for (uint32_t i = 0; i < node->input_count; i++) note_use(node->inputs[i], position);
    }
    if (block->successor_count != 1 || block->successors[0]->phis == NULL) continue;
    const uint32_t index = block_predecessor_index(block->successors[0], block);
    FOR_EACH_NODE(phi, block->successors[0]->phis) {
      if (phi->is_read) note_use(phi->inputs[index], block->last_position);
    }
  }
}

void graph_compute_liveness(Graph *graph) {
  number_nodes(graph);
  const uint32_t words = graph->set_words;
  for (Block **order = graph->order; *order != NULL; order++) {
    Block *block = *order;
    block->live_in = ARENA_NEW(graph->arena, uint64_t, 3 * (size_t)words);
    block->live_out = block->live_in + words;
    uint64_t *defined = block->live_out + words;
    summarize(graph, block, defined);
    for (uint32_t word = 0; word < words; word++) block->live_in[word] &= ~defined[word];
  }
  solve(graph);
  for (Block **order = graph->order; *order != NULL; order++) {
    const Block *block = *order;
    SET_FOR_EACH(id, block->live_in, words) extend(graph->values[id], block->first_position);
    SET_FOR_EACH(id, block->live_out, words) extend(graph->values[id], block->last_position);
  }
  FOR_EACH_BLOCK(block, graph) {
    if (block->is_loop_header) measure_pressure(graph, block->loop);
  }
  mark_read(graph);
  share_words(graph);
  note_uses(graph);
  for (uint32_t id = 0; id < graph->value_count; id++) {
    Node *value = graph->values[id];
    value->uses = arena_allocate_raw(graph->arena, value->use_count * sizeof(uint32_t));
    value->use_count = 0;
  }
  note_uses(graph);
}
