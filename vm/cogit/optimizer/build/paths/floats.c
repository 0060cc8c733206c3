#include "vm/cogit/optimizer/build/paths/floats.h"

static Node *without_copy(Node *node) {
  return node->operation == NODE_COPY_FLOAT ? node->inputs[0] : node;
}

Node *float_operate(Builder *b, LirOpcode opcode, Node *left, Node *right) {
  Node *node =
      value_new(b, right != NULL ? NODE_FLOAT_BINARY : NODE_FLOAT_UNARY, REP_FLOAT, left, right);
  node->opcode = opcode;
  Node *shared = value_share(b, node);
  return shared == node ? node
                        : value_append(b, value_new(b, NODE_COPY_FLOAT, REP_FLOAT, shared, NULL));
}

Node *float_box(Builder *b, Node *node) {
  if (node_is_constant(node))
    return value_constant(b, small_float_from(double_from_bits((uint64_t)node->bits)));
  Node *box = value_new(b, NODE_BOX_FLOAT, REP_TAGGED, node, NULL);
  box->type = type_of_floats();
  box = value_share(b, box);
  if (node_is_float_with_identity(node)) state_replace(b, node, box);
  return box;
}

static bool is_boxed_immediate(const Node *node) {
  return node->operation == NODE_BOX_FLOAT && !node_is_float_with_identity(node->inputs[0]);
}

bool float_can_be_unboxed(const State *state, const Node *node) {
  return node->representation == REP_FLOAT || is_boxed_immediate(node) ||
         state_type(state, node).kinds == KIND_SMALL_FLOAT;
}

// What was unboxed enters a state only if it was an immediate.
Node *float_unboxed(Builder *b, Node *node) {
  return node->representation == REP_FLOAT ? node : float_known_value(b, node);
}

Node *float_known_value(Builder *b, Node *node) {
  if (node->representation == REP_FLOAT) return without_copy(node);
  if (is_boxed_immediate(node) ||
      (node->operation == NODE_BOX_FLOAT && state_find_expression(b->state, node) == node)) {
    return without_copy(node->inputs[0]);
  }
  if (builder_type(b, node).kinds != KIND_SMALL_FLOAT) return NULL;
  if (node_is_constant(node)) return value_float(b, small_float_value((Oop)node->bits));
  Node *unboxed =
      state_find_expression(b->state, value_new(b, NODE_UNBOX_FLOAT, REP_FLOAT, node, NULL));
  return unboxed != NULL ? unboxed
                         : value_share(b, value_new(b, NODE_DECODE_FLOAT, REP_FLOAT, node, NULL));
}
