// A byte of a string, a quotient or a hash starts as a raw word, and is often only compared, or
// held for the debugger. The comparison can take the word, and deoptimisation can add the tag.
//
//   v1:r = load_bits(7 u8 0 0) v0 #1      v1:r = load_bits(7 u8 0 0) v0 #1 <owes 2>
//   v2:t = tag(2) v1                      check(eq) v1 #32 [v1]
//   check(eq) v2 @258 [v2]
//
// Other integers stay tagged, which makes their overflow checks free.
#include "vm/cogit/optimizer/passes/passes.h"

static bool has_tag(const Node *value, uint8_t tag) {
  if (value->operation == NODE_TAG) return value->tag == tag;
  return node_is_constant(value) && value->representation == REP_TAGGED &&
         (value->bits & TAG_MASK) == tag;
}

static Node *word_of(Graph *graph, const Node *value) {
  return value->operation == NODE_TAG
             ? value->inputs[0]
             : graph_constant(graph, REP_RAW, (uint64_t)(value->bits >> TAG_BITS));
}

static void compare_words(Graph *graph, Node *node) {
  if (node->operation != NODE_CHECK && node->operation != NODE_BOOLEAN) return;
  const Node *left = node->inputs[0];
  if (node->condition > LIR_LE || left->operation != NODE_TAG ||
      !has_tag(node->inputs[1], left->tag))
    return;
  for (int i = 0; i < 2; i++) node->inputs[i] = word_of(graph, node->inputs[i]);
}

static void note_operands(bool *is_operand, const Node *list) {
  for (const Node *node = list; node != NULL; node = node->next) {
    for (uint32_t i = 0; i < node->input_count; i++) {
      if (node->inputs[i]->operation == NODE_TAG) is_operand[node->inputs[i]->number] = true;
    }
  }
}

void pass_untagging(Graph *graph) {
  bool *is_operand = ARENA_NEW(graph->arena, bool, graph->nodes_made);
  VECTOR(Node *) tags = {0};
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      compare_words(graph, node);
      if (node->operation == NODE_TAG) VECTOR_ADD(graph->arena, tags, node);
    }
    note_operands(is_operand, block->phis);
    note_operands(is_operand, block->first);
  }
  for (uint32_t i = 0; i < tags.count; i++) {
    Node *tagged = tags.items[i];
    Node *word = tagged->inputs[0];
    if (is_operand[tagged->number] || !node_is_variable(word) ||
        (word->owed_tag != 0 && word->owed_tag != tagged->tag))
      continue;
    word->owed_tag = tagged->tag;
    tagged->replacement = word;
  }
  if (tags.count > 0) graph_apply_replacements(graph);
}
