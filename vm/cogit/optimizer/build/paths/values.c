#include "vm/cogit/optimizer/build/paths/values.h"

Node *value_new(Builder *b, NodeOperation operation, Representation representation, Node *first,
                Node *second) {
  Node *node =
      graph_new_node(b->graph, operation, representation, (first != NULL) + (second != NULL));
  if (first != NULL) node->inputs[0] = first;
  if (second != NULL) node->inputs[1] = second;
  return node;
}

Node *value_append(Builder *b, Node *node) {
  node->scope = b->scope;
  node->instruction = b->scope->index;
  node->is_unstable |= b->is_all_unstable || builder_failure(b).is_unstable;
  block_append(b->state->block, node);
  return node;
}

Node *value_share(Builder *b, Node *node) {
  Node *known = state_find_expression(b->state, node);
  if (known != NULL) return known;
  state_add_expression(b->state, node);
  return value_append(b, node);
}

Node *value_binary(Builder *b, LirOpcode opcode, Representation representation, Node *left,
                   Node *right) {
  if (representation == REP_RAW && node_is_constant(left) && node_is_constant(right)) {
    if (opcode == LIR_ADD) return value_raw(b, left->bits + right->bits);
    if (opcode == LIR_SUB) return value_raw(b, left->bits - right->bits);
    if (opcode == LIR_OR) return value_raw(b, left->bits | right->bits);
    if (opcode == LIR_AND) return value_raw(b, left->bits & right->bits);
    if (opcode == LIR_SAR) return value_raw(b, left->bits >> (right->bits & 63));
    if (opcode == LIR_SHR)
      return value_raw(b, (int64_t)((uint64_t)left->bits >> (right->bits & 63)));
    if (opcode == LIR_SHL)
      return value_raw(b, (int64_t)((uint64_t)left->bits << (right->bits & 63)));
  }
  if (representation == left->representation && node_is_constant(right) && right->bits == 0 &&
      (opcode == LIR_ADD || opcode == LIR_SUB || opcode == LIR_SHL || opcode == LIR_SHR ||
       opcode == LIR_SAR)) {
    return left;
  }
  if (representation == REP_RAW && opcode == LIR_SUB && node_is_constant(right) &&
      left->operation == NODE_BINARY && left->representation == REP_TAGGED &&
      (left->opcode == LIR_ADD || left->opcode == LIR_SUB) && node_is_constant(left->inputs[1])) {
    const uint64_t inner = (uint64_t)left->inputs[1]->bits;
    const uint64_t total = (uint64_t)right->bits + (left->opcode == LIR_SUB ? inner : -inner);
    return value_binary(b, LIR_SUB, REP_RAW, left->inputs[0], value_raw(b, (int64_t)total));
  }
  Node *node = value_new(b, NODE_BINARY, representation, left, right);
  node->opcode = opcode;
  return value_share(b, node);
}

Node *value_tag(Builder *b, Node *raw, uint8_t tag, int64_t min, int64_t max) {
  if (node_is_constant(raw))
    return graph_constant(b->graph, REP_TAGGED, (uint64_t)raw->bits << TAG_BITS | tag);
  Node *node = value_new(b, NODE_TAG, REP_TAGGED, raw, NULL);
  node->tag = tag;
  node->type = tag == TAG_SMALL_INTEGER ? type_of_range(min, max) : type_of_kinds(tag);
  return value_share(b, node);
}

Node *value_untag(Builder *b, Node *tagged) {
  if (tagged->operation == NODE_TAG) return tagged->inputs[0];
  return value_binary(b, LIR_SAR, REP_RAW, tagged, value_raw(b, TAG_BITS));
}
