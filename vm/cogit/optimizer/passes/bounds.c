// An object's header counts up to 255 slots, and finding the size of a larger one takes a branch.
// A check of bounds needs no size while the index is within the header's count. So where a size is
// found only to check one index or two, each checks the object instead.
//
//   v2 = size(0 0) v0                     check_index(le) v1 v0 [...]
//   check(le) v1 v2 [...]
//
// A size that was found outside the check's loop stays, and so does one that the program uses, as
// a hash table does, whose indices would fall on either side of 255 at random.
#include "vm/cogit/optimizer/passes/passes.h"

enum { MOST_CHECKS = 2 };

// The builder puts a constant index on the right.
static bool is_reversed(const Node *check) { return check->condition == LIR_GE; }

static Node *size_in(const Node *check) { return check->inputs[is_reversed(check) ? 0 : 1]; }

static bool checks_against_slot_count(const Node *node, Block *const *homes, const Block *block) {
  if (node->operation != NODE_CHECK || node->reason != REASON_BOUNDS || node->snapshot == NULL)
    return false;
  const Node *size = size_in(node);
  return size->operation == NODE_SIZE && size->attribute == 0 &&
         homes[size->number]->loop == block->loop &&
         (is_reversed(node) || node->condition == LIR_LE || node->condition == LIR_BELOW);
}

void pass_bounds(Graph *graph) {
  VECTOR(Node *) checks = {0};
  Block **homes = flow_blocks_of_nodes(graph);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      if (checks_against_slot_count(node, homes, block)) VECTOR_ADD(graph->arena, checks, node);
    }
  }
  if (checks.count == 0) return;
  const uint32_t *uses = graph_count_uses(graph);
  uint32_t *checks_of = ARENA_NEW(graph->arena, uint32_t, graph->nodes_made);
  for (uint32_t i = 0; i < checks.count; i++) checks_of[size_in(checks.items[i])->number]++;
  for (uint32_t i = 0; i < checks.count; i++) {
    Node *check = checks.items[i];
    const Node *size = size_in(check);
    if (uses[size->number] != checks_of[size->number] || uses[size->number] > MOST_CHECKS) continue;
    if (is_reversed(check)) {
      check->inputs[0] = check->inputs[1];
      check->condition = LIR_LE;
    }
    check->operation = NODE_CHECK_INDEX;
    check->inputs[1] = size->inputs[0];
  }
}
