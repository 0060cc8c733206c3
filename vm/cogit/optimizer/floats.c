// Unboxed floats. One that does not fit an immediate is an object, which a program may compare,
// hash, change in place or exchange for another. So in a state **each unboxed node is one object,
// which nothing else refers to yet**:
//
// - two operations never answer one node, even where one computation serves both;
// - boxing replaces the node everywhere, and the box is trusted only until other code runs;
// - a phi stays unboxed only if it takes over every reference to its inputs (merge.c, loops.c).
//
// None of this binds a float that is known to be an immediate, since that has no identity.
#include "vm/cogit/optimizer/builder.h"

static bool is_unary(const Node *node, LirOpcode opcode) {
  return node->operation == NODE_UNARY && node->variant == opcode;
}

static Node *without_copy(Node *node) { return is_unary(node, LIR_FMOVE) ? node->inputs[0] : node; }

// What was unboxed enters a state only if it was an immediate.
bool float_has_identity(const Node *node) {
  return node != NULL && node->representation == REP_FLOAT && !node_is_constant(node) &&
         node->operation != NODE_UNBOX_FLOAT && !is_unary(node, LIR_INT_TO_FLOAT);
}

Node *float_result(Builder *b, Node *node) {
  Node *shared = value_share(b, node);
  if (shared == node || !float_has_identity(shared)) return shared;
  Node *copy = value_new(b, NODE_UNARY, REP_FLOAT, shared, NULL);
  copy->variant = LIR_FMOVE;
  return value_append(b, copy);
}

Node *float_box(Builder *b, Node *node) {
  if (node_is_constant(node))
    return value_constant(b, small_float_from(double_from_bits((uint64_t)node->value)));
  Node *box = value_new(b, NODE_BOX_FLOAT, REP_TAGGED, node, NULL);
  box->type = type_of_floats();
  box = value_share(b, box);
  if (float_has_identity(node)) state_replace(b, node, box);
  return box;
}

static bool is_boxed_immediate(const Node *node) {
  return node->operation == NODE_BOX_FLOAT && !float_has_identity(node->inputs[0]);
}

bool float_can_be_unboxed(const State *state, const Node *node) {
  return node->representation == REP_FLOAT || is_boxed_immediate(node) ||
         state_type(state, node).kinds == KIND_SMALL_FLOAT;
}

Node *float_unboxed(Builder *b, Node *node) {
  return node->representation == REP_FLOAT ? node : value_unbox(b, node, 0);
}

Node *value_unbox(Builder *b, Node *node, uint8_t other_kinds) {
  if (node->representation == REP_FLOAT) return without_copy(node);
  if (is_boxed_immediate(node) ||
      (node->operation == NODE_BOX_FLOAT && state_find_expression(b->state, node) == node)) {
    return without_copy(node->inputs[0]);
  }
  if (node_is_constant(node) && oop_is_small_float((Oop)node->value)) {
    return graph_constant(b->graph, REP_FLOAT, double_to_bits(small_float_value((Oop)node->value)));
  }
  node = value_to_test(b, value_tagged(b, node));
  const Type type = builder_type(b, node);
  Node *unboxed = value_new(b, NODE_UNBOX_FLOAT, REP_FLOAT, node, NULL);
  unboxed->variant = KIND_SMALL_FLOAT | KIND_OBJECT | (other_kinds & type.kinds);
  Node *known = state_find_expression(b->state, unboxed);
  if (known != NULL) return known;
  if (type.kinds == KIND_SMALL_FLOAT) {
    unboxed->variant = KIND_SMALL_FLOAT;
    return value_share(b, unboxed);
  }
  guard_node(b, unboxed, REASON_OPERAND);
  state_add_expression(b->state, unboxed);
  Type accepted = type_of_floats();
  accepted.kinds = unboxed->variant;
  state_refine(b->state, node, accepted);
  return unboxed;
}
