#include "vm/cogit/optimizer/ir/verifier.h"

#include "vm/cogit/optimizer/ir/flow.h"

typedef struct Verifier {
  Block **homes;   // By Node.number.
  bool *is_known;  // Likewise: whether the walk has passed it.
} Verifier;

static bool suits(char letter, uint8_t representation) {
  switch (letter) {
    case 't':
      return representation == REP_TAGGED;
    case 'r':
      return representation == REP_RAW;
    case 'f':
      return representation == REP_FLOAT;
    case 'w':
      return representation == REP_TAGGED || representation == REP_RAW;
    case 'x':
      return representation != REP_NONE;
    default:
      return representation == REP_NONE;
  }
}

static bool operands_suit(const Node *node) {
  const char *letter = node_info(node)->operands;
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *input = node->inputs[i];
    if (*letter == 0 || input == NULL || !suits(*letter, input->representation) ||
        node_is_virtual(input) || input->operation == NODE_ROOT_CONTEXT)
      return false;
    if (letter[1] != '*') letter += letter[1] == '?' ? 2 : 1;
  }
  return *letter == 0 || letter[1] == '*' || letter[1] == '?';
}

// At the walk's place in `block`, or at its end if `is_at_end`.
static bool are_available(const Verifier *v, Node *const *values, uint32_t count,
                          const Block *block, bool is_at_end) {
  for (uint32_t i = 0; i < count; i++) {
    if (!node_is_variable(values[i])) continue;
    const Block *home = v->homes[values[i]->number];
    if (home == NULL || !block_dominates(home, block) ||
        !(is_at_end || v->is_known[values[i]->number]))
      return false;
  }
  return true;
}

static const char *check_snapshot(const Verifier *v, const Snapshot *snapshot, const Block *block) {
  if (snapshot == NULL) return NULL;
  for (uint32_t i = 0; i < snapshot->value_count; i++) {
    const Node *value = snapshot->values[i];
    if (value != NULL && value->representation == REP_RAW && value->owed_tag == 0)
      return "a snapshot holds no raw word";
  }
  return are_available(v, snapshot->values, snapshot->value_count, block, false)
             ? NULL
             : "a snapshot's values are defined before it";
}

static const char *check_node(const Verifier *v, const Block *block, const Node *node) {
  const bool branches = node == block->last && block->successor_count == 2;
  if (node_has(node, IN_NO_BLOCK) || node->operation == NODE_PHI || node->replacement != NULL)
    return "it belongs in a block's list";
  if (!operands_suit(node) || !suits(*node_info(node)->result, node->representation))
    return "its operands and result are as the table says";
  if (!are_available(v, node->inputs, node->input_count, block, false))
    return "operands are defined before their use";
  if ((node == block->last) != (branches || node_has(node, ENDS_BLOCK)))
    return "the last node, and no other, ends the block";
  if (branches && !node_has(node, MAY_FAIL)) return "only what may fail branches";
  if ((node->snapshot != NULL) != (!branches && node_has(node, MAY_FAIL | SAFEPOINT)))
    return "checks and calls have a snapshot, and branches none";
  if (node_has(node, SAFEPOINT) && node->snapshot->owed_store_count != 0)
    return "no store is owed while other code runs";
  return check_snapshot(v, node->snapshot, block);
}

static const char *check_phi(const Verifier *v, const Block *block, const Node *phi) {
  if (phi->operation != NODE_PHI || phi->input_count != block->predecessor_count ||
      !operands_suit(phi))
    return "a phi has one operand for each predecessor";
  for (uint32_t i = 0; i < phi->input_count; i++) {
    if (phi->inputs[i]->representation != phi->representation)
      return "a phi's operands have its representation";
    if (!are_available(v, &phi->inputs[i], 1, block->predecessors[i], true))
      return "operands are defined before their use";
  }
  return NULL;
}

static bool is_among(const Block *block, Block *const *blocks, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (blocks[i] == block) return true;
  }
  return false;
}

static const char *check_edges(const Block *block) {
  if (block->last == NULL || block->last->next != NULL) return "a block knows its last node";
  if ((block->successor_count == 1) != (block->last->operation == NODE_GOTO))
    return "a jump has one successor";
  for (uint32_t i = 0; i < block->successor_count; i++) {
    const Block *to = block->successors[i];
    if (!is_among(block, to->predecessors, to->predecessor_count)) return "edges have two ends";
    if (block->successor_count == 2 && to->predecessor_count != 1)
      return "a branch is the only predecessor of its successors";
  }
  for (uint32_t i = 0; i < block->predecessor_count; i++) {
    const Block *from = block->predecessors[i];
    if (!is_among(block, from->successors, from->successor_count)) return "edges have two ends";
    if (block->is_frameless && !from->is_frameless) return "a frame that has been built stays";
    if (block->is_loop_header && i > 0 ? !block_dominates(block, from) : from->id >= block->id)
      return "only a loop's own blocks lead back, and only to its header";
  }
  return NULL;
}

GraphFault graph_verify(const Graph *graph) {
  const Verifier v = {flow_blocks_of_nodes(graph),
                      ARENA_NEW(graph->arena, bool, graph->nodes_made)};
  FOR_EACH_BLOCK(block, graph) {
    const char *rule = check_edges(block);
    if (rule == NULL && block->is_loop_header)
      rule = check_snapshot(&v, block->entry_snapshot, block->predecessors[0]);
    if (rule != NULL) return (GraphFault){rule, block, NULL};
    FOR_EACH_NODE(phi, block->phis) {
      rule = check_phi(&v, block, phi);
      if (rule != NULL) return (GraphFault){rule, block, phi};
      v.is_known[phi->number] = true;
    }
    FOR_EACH_NODE(node, block->first) {
      rule = check_node(&v, block, node);
      if (rule != NULL) return (GraphFault){rule, block, node};
      v.is_known[node->number] = true;
    }
  }
  return (GraphFault){NULL, NULL, NULL};
}
