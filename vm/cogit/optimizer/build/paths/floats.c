#include "vm/cogit/optimizer/build/paths/floats.h"

#include <math.h>

static Node *without_copy(Node *node) {
  return node->operation == NODE_COPY_FLOAT ? node->inputs[0] : node;
}

// NULL unless both are constants, and so is the result: an immediate, which has no identity.
static Node *fold(Builder *b, LirOpcode opcode, const Node *left, const Node *right) {
  if (right == NULL || !node_is_constant(left) || !node_is_constant(right)) return NULL;
  const double x = double_from_bits((uint64_t)left->bits);
  const double y = double_from_bits((uint64_t)right->bits);
  const double result = opcode == LIR_FADD   ? x + y
                        : opcode == LIR_FSUB ? x - y
                        : opcode == LIR_FMUL ? x * y
                                             : x / y;
  return small_float_from(result) != 0 ? value_float(b, result) : NULL;
}

static bool is_number(const Node *node, double number) {
  return node_is_constant(node) && (uint64_t)node->bits == double_to_bits(number);
}

// Each of these has the same exact result to round, and so the same bits.
static void reduce_strength(Builder *b, LirOpcode *opcode, Node **left, Node **right) {
  if (*opcode == LIR_FMUL && (is_number(*left, 2) || is_number(*right, 2))) {
    *opcode = LIR_FADD;
    *left = *right = is_number(*left, 2) ? *right : *left;
  } else if (*opcode == LIR_FDIV && node_is_constant(*right)) {
    const double divisor = double_from_bits((uint64_t)(*right)->bits);
    int exponent;
    if (fabs(frexp(divisor, &exponent)) != 0.5 || small_float_from(1 / divisor) == 0) return;
    *opcode = LIR_FMUL;
    *right = value_float(b, 1 / divisor);
  }
}

Node *float_operate(Builder *b, LirOpcode opcode, Node *left, Node *right) {
  Node *folded = fold(b, opcode, left, right);
  if (folded != NULL) return folded;
  reduce_strength(b, &opcode, &left, &right);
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

// Of a boxed float, such as infinity. NULL if it is malformed.
static Node *load_constant(Builder *b, Node *constant) {
  if (broker_object(b->broker, constant).element_count != sizeof(double) / sizeof(uint32_t))
    return NULL;
  Node *load = value_new(b, NODE_LOAD_BITS, REP_FLOAT, constant, value_raw(b, 0));
  load->access = (Access){OBJECT_HEADER_BYTES, LIR_F64, 0, 0};
  return value_append(b, load);
}

Node *float_known_value(Builder *b, Node *node) {
  if (node->representation == REP_FLOAT) return without_copy(node);
  if (is_boxed_immediate(node) ||
      (node->operation == NODE_BOX_FLOAT && state_find_expression(b->state, node) == node)) {
    return without_copy(node->inputs[0]);
  }
  const Type type = builder_type(b, node);
  if (!type_is_float(type)) return NULL;
  if (node_is_constant(node)) {
    return type.kinds == KIND_SMALL_FLOAT ? value_float(b, small_float_value((Oop)node->bits))
                                          : load_constant(b, node);
  }
  Node *unboxed =
      state_find_expression(b->state, value_new(b, NODE_UNBOX_FLOAT, REP_FLOAT, node, NULL));
  if (unboxed != NULL || type.kinds != KIND_SMALL_FLOAT) return node_resolved(unboxed);
  return value_share(b, value_new(b, NODE_DECODE_FLOAT, REP_FLOAT, node, NULL));
}

void float_note_value(Builder *b, State *state, Node *node, Node *value) {
  Node *unboxing = value_new(b, NODE_UNBOX_FLOAT, REP_FLOAT, node, NULL);
  unboxing->replacement = value;
  state_add_expression(state, unboxing);
}
