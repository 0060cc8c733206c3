// Loop-invariant motion: what the turns check, load or compute of the same values is done once,
// before the loop. A load moves if nothing in the loop stores there, and is rechecked after the
// loop's calls (memory.h).
//
//   b0: goto -> b1                        b0: v1 = load_field(8) v0
//   b1: v1 = load_field(8) v0                 check_class(51) v1 [b1's entry]
//       check_class(51) v1 [...]              v2 = size v1
//       v2 = size v1                          goto -> b1
//       check(le) v3 v2 [...]             b1: check(le) v3 v2 [...]
//
// A check that has moved may fail for a loop that would not have reached it. Its instruction is
// unstable from then on, and it stays.
//
// A node may rely on any check or branch before it. So one that stays in the loop *pins* the values
// that it proves something of, and whatever takes such a value, however indirectly, stays too.
// A check of constants alone pins no value, but all that follows it may be meaningless, such as a
// division by a constant zero. So where one stays, the rest of the loop does.
#include "vm/cogit/optimizer/passes/memory.h"
#include "vm/cogit/optimizer/passes/passes.h"

enum {
  // How far a proof reaches back through DERIVED nodes, and how far a pin is looked for.
  PROOF_DEPTH = 3,
  SEARCH_DEPTH = 6,
  // For one loop. They bound the time, and the size of its rechecks.
  MAX_MOVED = 64,
  MAX_WRITERS = 96,
  MAX_RECHECKS = 48,
};

// A block that a smaller share of the turns run gives nothing up.
static const float least_share = 0.2F;
// A reader whose rechecks cost more than this in each turn is being kept across calls.
static const float cost_of_crossing_calls = 0.2F;

typedef struct Writer {
  Node *node;
  const Block *block;
} Writer;

// A reader, and the outermost loop that it has left.
typedef struct Departure {
  Node *reader;
  const Loop *loop;
} Departure;

typedef struct Hoister {
  Graph *graph;
  Block **homes;  // By Node.number, as are the next four.
  const Loop **pinned_in;
  const Loop **size_pinned_in;
  const Loop **left;
  const bool *is_checked;
  VECTOR(Departure) departures;

  const Loop *loop;
  Block *before;
  VECTOR(Writer) writers;
  Node *moved[MAX_MOVED];
  uint32_t moved_count, recheck_count;
} Hoister;

// ---- Pins

static void pin_operands(const Hoister *h, const Node *node, int depth) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *input = node->inputs[i];
    if (!node_is_variable(input)) continue;
    h->pinned_in[input->number] = h->loop;
    if (input->operation == NODE_SIZE) h->size_pinned_in[input->inputs[0]->number] = h->loop;
    if (depth > 1 && node_has(input, DERIVED)) pin_operands(h, input, depth - 1);
  }
}

static bool may_take_pinned(const Hoister *h, const Node *node, int depth) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *input = node->inputs[i];
    if (h->pinned_in[input->number] == h->loop ||
        (node_has(input, DERIVED) && (depth == 1 || may_take_pinned(h, input, depth - 1))))
      return true;
  }
  return false;
}

// An access at a constant index names no value that its check has. The size of an object that was
// made here is whatever it was made with.
static bool may_rely_on_pinned_size(const Hoister *h, const Node *node) {
  return (node_info(node)->reads & (ELEMENTS | BITS)) != 0 &&
         (h->size_pinned_in[node->inputs[0]->number] == h->loop ||
          node->inputs[0]->operation == NODE_ALLOCATE_FILLED);
}

static bool checks_only_constants(const Node *node) {
  if (!node_has(node, MAY_FAIL) || node_info(node)->reads != 0) return false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    if (node_is_variable(node->inputs[i])) return false;
  }
  return true;
}

// ---- Memory

static void find_writers(Hoister *h, const Loop *loop) {
  h->writers.count = 0;
  FOR_EACH_BLOCK_IN(block, h->graph, loop) {
    FOR_EACH_NODE(node, block->first) {
      if (node_info(node)->writes != 0)
        VECTOR_ADD(h->graph->arena, h->writers, (Writer){node, block});
    }
  }
}

static bool reads_the_same_in_every_turn(Hoister *h, const Block *block, const Node *reader) {
  if (h->writers.count > MAX_WRITERS) return false;
  const float saving = memory_saving(h->is_checked, reader);
  float cost = 0;
  uint32_t rechecks = h->recheck_count;
  for (uint32_t i = 0; i < h->writers.count; i++) {
    const Writer *writer = &h->writers.items[i];
    const Interference interference = memory_interference(h->graph, writer->node, reader);
    if (interference == MAY_CHANGE) return false;
    if (interference == LEAVES_ALONE) continue;
    cost += memory_recheck_cost(writer->node) * writer->block->frequency;
    rechecks++;
  }
  // Across calls the value waits in the frame, and a loop of few turns does not repay its entry.
  if (cost > cost_of_crossing_calls * block->frequency) cost += saving * h->before->frequency;
  if (cost >= saving * block->frequency || rechecks > MAX_RECHECKS) return false;
  h->recheck_count = rechecks;
  return true;
}

static void add_rechecks(Hoister *h) {
  const Loop *known = NULL;
  for (uint32_t i = 0; i < h->departures.count; i++) {
    const Departure *departure = &h->departures.items[i];
    Node *reader = departure->reader;
    if (reader->replacement != NULL || h->left[reader->number] != departure->loop) continue;
    if (known != departure->loop) find_writers(h, known = departure->loop);
    for (uint32_t w = 0; w < h->writers.count; w++) {
      Node *call = h->writers.items[w].node;
      if (node_has(call, SAFEPOINT)) memory_recheck(h->graph, call, reader);
    }
  }
}

// ---- Moving

static bool may_move(const Hoister *h, const Node *node) {
  if (!node_has(node, REPEATABLE) || node_has(node, HAS_IDENTITY) ||
      (node->is_unstable && !node_has(node, DERIVED)) || h->moved_count == MAX_MOVED)
    return false;
  if ((node_has(node, MAY_FAIL) || node->may_be_key) &&
      (h->loop->header->entry_snapshot == NULL || node->is_unstable))
    return false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    if (!flow_is_invariant(h->homes, h->loop, node->inputs[i])) return false;
  }
  return !may_take_pinned(h, node, SEARCH_DEPTH) && !may_rely_on_pinned_size(h, node);
}

static void put_before_loop(const Hoister *h, Node *node) {
  if (node_has(node, MAY_FAIL)) {
    node->snapshot = h->loop->header->entry_snapshot;
    node->reason = REASON_HOISTED;
  }
  block_insert(h->before, node);
}

// To hold an ephemeron's key through the loop would keep it from being mourned.
static void rule_out_ephemeron(const Hoister *h, Node *load) {
  Node *check = graph_derive(h->graph, load, NODE_CHECK_SHAPE, REP_NONE, load->inputs[0], NULL);
  check->shape =
      (ShapeTest){HEADER_FORMAT_SHIFT / 8, LIR_TEST_ZERO, FORMAT_WEAK & FORMAT_EPHEMERON};
  put_before_loop(h, check);
  load->may_be_key = false;
}

static void move_out(Hoister *h, Node *node) {
  if (node->may_be_key) rule_out_ephemeron(h, node);
  if (node->representation != REP_NONE) h->homes[node->number] = h->before;
  h->moved[h->moved_count++] = node;
  put_before_loop(h, node);
  if (node_info(node)->reads == 0) return;
  h->left[node->number] = h->loop;
  VECTOR_ADD(h->graph->arena, h->departures, (Departure){node, h->loop});
}

static Node *moved_twin(const Hoister *h, const Node *node) {
  for (uint32_t i = 0; i < h->moved_count && !node->is_unstable; i++) {
    if (nodes_are_alike(h->moved[i], node)) return h->moved[i];
  }
  return NULL;
}

// A counter that the loop only gives integers needs its tag tested once, as it enters.
static bool tests_tag_of_counter(const Hoister *h, const Node *node) {
  if (!node_guards_integer(node) || node->is_unstable || h->loop->header->entry_snapshot == NULL)
    return false;
  const Node *phi = node->inputs[0];
  if (phi->operation != NODE_PHI || h->homes[phi->number] != h->loop->header) return false;
  for (uint32_t i = 1; i < phi->input_count; i++) {
    if (phi->inputs[i] != phi && phi->inputs[i]->type.kinds != KIND_INTEGER) return false;
  }
  return type_may_be(phi->inputs[0]->type, KIND_INTEGER);
}

static bool is_often_run(const Hoister *h, const Block *block) {
  return block->frequency >= least_share * h->loop->header->frequency &&
         block->frequency >= h->before->frequency / 2;
}

// Answers false if nothing later in the loop may move.
static bool hoist_from(Hoister *h, Block *block) {
  const bool is_in_every_turn = block_dominates(block, h->loop->header->predecessors[1]);
  const bool gives = is_in_every_turn || is_often_run(h, block);
  for (Node **link = &block->first; *link != NULL;) {
    Node *node = *link;
    for (uint32_t i = 0; i < node->input_count; i++)
      node->inputs[i] = node_resolved(node->inputs[i]);
    const bool is_inside = node != block->last && node_has(node, REPEATABLE);
    node->replacement = is_inside ? moved_twin(h, node) : NULL;
    if (node->replacement != NULL) {
      *link = node->next;
    } else if (is_inside && gives && may_move(h, node) &&
               (node_info(node)->reads == 0 || reads_the_same_in_every_turn(h, block, node))) {
      *link = node->next;
      move_out(h, node);
    } else if (is_in_every_turn && tests_tag_of_counter(h, node)) {
      *link = node->next;
      node->inputs[0] = node_resolved(node->inputs[0]->inputs[0]);
      put_before_loop(h, node);
    } else {
      if (checks_only_constants(node)) return false;
      if (node_has(node, PROVES)) pin_operands(h, node, PROOF_DEPTH);
      link = &node->next;
    }
  }
  return true;
}

static void hoist_from_loop(Hoister *h, const Loop *loop) {
  h->loop = loop;
  h->before = loop->header->predecessors[0];
  h->moved_count = h->recheck_count = 0;
  find_writers(h, loop);
  FOR_EACH_BLOCK_IN(block, h->graph, loop) {
    if (!hoist_from(h, block)) return;
  }
}

// Inner loops come first, so that what leaves one may leave the next.
void pass_hoisting(Graph *graph) {
  Hoister h = {.graph = graph};
  for (uint32_t id = graph->blocks.count; id-- > 0;) {
    const Block *header = graph->blocks.items[id];
    if (!header->is_loop_header) continue;
    if (h.homes == NULL) {
      h.homes = flow_blocks_of_nodes(graph);
      h.pinned_in = ARENA_NEW(graph->arena, const Loop *, graph->nodes_made);
      h.size_pinned_in = ARENA_NEW(graph->arena, const Loop *, graph->nodes_made);
      h.left = ARENA_NEW(graph->arena, const Loop *, graph->nodes_made);
      h.is_checked = memory_find_checked(graph);
    }
    hoist_from_loop(&h, header->loop);
  }
  if (h.homes == NULL) return;
  graph_apply_replacements(graph);
  add_rechecks(&h);
}
