// Loop-invariant motion: what every turn checks or computes of the same values is done once, before
// the loop. That serves the loops that the builder cannot peel, because they call or hold others.
// Nothing that reads memory moves, since other processes may run at every back edge.
//
//   b0: goto -> b1                        b0: check_class(51) v0 [b1's entry]
//   b1: check_class(51) v0 [...]              v2 = size v0
//       v2 = size v0                          goto -> b1
//       check(le) v1 v2 [...]             b1: check(le) v1 v2 [...]
//
// A check that has moved may fail for a loop that would not have reached it. The builder then gives
// that loop no entry snapshot, and its checks stay.
//
// A node may rely on any check or branch before it. So one that stays in the loop *pins* the values
// that it proves something of, and whatever takes such a value, however indirectly, stays too.
// A check of constants alone pins no value, but all that follows it may be meaningless, such as a
// division by a constant zero. So where one stays, the rest of the loop does.
#include "vm/cogit/optimizer/passes/passes.h"

// How far a proof reaches back through DERIVED nodes, and how far a pin is looked for.
enum { PROOF_DEPTH = 3, SEARCH_DEPTH = 6 };

typedef struct Hoister {
  const Loop *loop;
  Block **homes;           // By Node.number.
  const Loop **pinned_in;  // Likewise.
  Block *before;
  Node **end;  // The link to the jump that ends `before`.
} Hoister;

static void pin_operands(const Hoister *h, const Node *node, int depth) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *input = node->inputs[i];
    if (!node_is_variable(input)) continue;
    h->pinned_in[input->number] = h->loop;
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

static bool checks_only_constants(const Node *node) {
  if (!node_has(node, MAY_FAIL) || node_info(node)->reads != 0) return false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    if (node_is_variable(node->inputs[i])) return false;
  }
  return true;
}

static bool may_move(const Hoister *h, const Node *node) {
  if (!node_has(node, REPEATABLE) || node_has(node, HAS_IDENTITY) || node_info(node)->reads != 0 ||
      (node_has(node, MAY_FAIL) && h->loop->header->entry_snapshot == NULL))
    return false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *input = node->inputs[i];
    if (node_is_variable(input) && block_is_in_loop(h->homes[input->number], h->loop)) return false;
  }
  return !may_take_pinned(h, node, SEARCH_DEPTH);
}

static void move_out(Hoister *h, Node *node) {
  if (node->snapshot != NULL) {
    node->snapshot = h->loop->header->entry_snapshot;
    node->reason = REASON_HOISTED;
    node->scope = node->snapshot->scope;
    node->instruction = node->snapshot->next;
  }
  h->homes[node->number] = h->before;
  node->next = *h->end;
  *h->end = node;
  h->end = &node->next;
}

// Answers false if nothing later in the loop may move.
static bool hoist_from(Hoister *h, Block *block) {
  const bool is_in_every_turn = block_dominates(block, h->loop->header->predecessors[1]);
  for (Node **link = &block->first; *link != NULL;) {
    Node *node = *link;
    if (is_in_every_turn && node != block->last && may_move(h, node)) {
      *link = node->next;
      move_out(h, node);
    } else {
      if (is_in_every_turn && checks_only_constants(node)) return false;
      if (node_has(node, PROVES)) pin_operands(h, node, PROOF_DEPTH);
      link = &node->next;
    }
  }
  return true;
}

// Inner loops come first, so that what leaves one may leave the next.
void pass_hoisting(Graph *graph) {
  Hoister h = {0};
  for (uint32_t id = graph->blocks.count; id-- > 0;) {
    const Block *header = graph->blocks.items[id];
    if (!header->is_loop_header) continue;
    if (h.homes == NULL) {
      h.homes = flow_blocks_of_nodes(graph);
      h.pinned_in = ARENA_NEW(graph->arena, const Loop *, graph->nodes_made);
    }
    h.loop = header->loop;
    h.before = header->predecessors[0];
    for (h.end = &h.before->first; *h.end != h.before->last;) h.end = &(*h.end)->next;
    for (uint32_t next = id; next <= header->predecessors[1]->id; next++) {
      Block *block = graph->blocks.items[next];
      if (block_is_in_loop(block, h.loop) && !hoist_from(&h, block)) break;
    }
  }
}
