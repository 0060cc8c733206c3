#include "vm/cogit/optimizer/build/paths/checks.h"

// ---- Comparisons and classes

// Puts a constant on the right, and turns a test of a computed Boolean into its own comparison.
static Comparison normalize(Builder *b, Comparison c) {
  value_to_test(b, c.left);
  value_to_test(b, c.right);
  if (node_is_constant(c.left) && !node_is_constant(c.right))
    c = (Comparison){lir_commute(c.condition), c.right, c.left};
  if (c.left->operation == NODE_BOOLEAN && c.condition <= LIR_NE && node_is_constant(c.right) &&
      type_is(c.right->type, KIND_BOOLEAN)) {
    const Comparison inner = {c.left->condition, c.left->inputs[0], c.left->inputs[1]};
    // After a call, two objects that differed may have become one.
    if (inner.condition > LIR_NE || state_find_expression(b->state, c.left) != NULL) {
      const bool is_same = (c.condition == LIR_EQ) == (c.right->type.kinds == KIND_TRUE);
      return (Comparison){is_same ? inner.condition : lir_negate(inner.condition), inner.left,
                          inner.right};
    }
  }
  return c;
}

static int decide(const Builder *b, Comparison original, Comparison normalized) {
  const int verdict = state_decide(b->state, normalized);
  return verdict >= 0 || original.left == normalized.left ? verdict
                                                          : state_decide(b->state, original);
}

static void assume(State *state, Comparison original, Comparison normalized) {
  state_assume(state, normalized);
  if (original.left->operation == NODE_BOOLEAN && original.left != normalized.left)
    state_assume(state, original);
}

static Node *new_comparison(Builder *b, NodeOperation operation, Representation representation,
                            Comparison c) {
  Node *node = value_new(b, operation, representation, c.left, c.right);
  node->condition = c.condition;
  return node;
}

Node *value_boolean(Builder *b, Comparison comparison) {
  const Comparison c = normalize(b, comparison);
  const int verdict = decide(b, comparison, c);
  if (verdict >= 0) return value_truth(b, verdict != 0);
  Node *node = new_comparison(b, NODE_BOOLEAN, REP_TAGGED, c);
  node->type = type_of_kinds(KIND_BOOLEAN);
  return value_share(b, node);
}

static void follow(Builder *b, Node *first, Node *second) {
  Type followed = type_of_kinds(KIND_ANY);
  followed.traits = TRAIT_FOLLOWED;
  if (second != NULL && type_has_trait(builder_type(b, second), TRAIT_FOLLOWED)) second = NULL;
  if (type_has_trait(builder_type(b, first), TRAIT_FOLLOWED)) {
    first = second;
    second = NULL;
  }
  if (first == NULL) return;
  value_append(b, value_new(b, NODE_FOLLOW, REP_NONE, first, second));
  state_refine(b->state, first, followed);
  if (second != NULL) state_refine(b->state, second, followed);
}

Node *value_followed(Builder *b, Node *node) {
  follow(b, node, NULL);
  return node;
}

Node *value_to_test(Builder *b, Node *node) {
  const bool is_from_outside =
      (node_info(node)->reads & (FIELDS | ELEMENTS)) != 0 || node->operation == NODE_PARAMETER ||
      node->operation == NODE_PRIMITIVE_ERROR || node->operation == NODE_PHI;
  return b->views->has_forwarded_to_constant && is_from_outside &&
                 node->representation == REP_TAGGED
             ? value_followed(b, node)
             : node;
}

Node *value_identical(Builder *b, LirCondition condition, Node *left, Node *right) {
  const Type left_type = builder_type(b, left);
  const Type right_type = builder_type(b, right);
  if (left == right || node_is_virtual(left) || node_is_virtual(right) ||
      !type_may_be(left_type, right_type.kinds)) {
    return value_truth(b, (left == right) == (condition == LIR_EQ));
  }
  left = value_tagged(b, left);
  right = value_tagged(b, right);
  if (type_may_be(left_type, KIND_OBJECT) && type_may_be(right_type, KIND_OBJECT))
    follow(b, left, right);
  return value_boolean(b, (Comparison){condition, left, right});
}

// nil, false or true if the class index is theirs, else NULL.
static Node *single_object_of_class(Builder *b, uint32_t class_index) {
  if (class_index == b->views->nil_class) return b->nil;
  if (class_index == b->views->false_class) return value_truth(b, false);
  return class_index == b->views->true_class ? value_truth(b, true) : NULL;
}

uint32_t value_known_class(const Builder *b, const Node *node) {
  const Type type = builder_type(b, node);
  switch (type.kinds) {
    case KIND_INTEGER:
    case KIND_CHARACTER:
    case KIND_SMALL_FLOAT:
      return type.kinds;
    case KIND_NIL:
      return b->views->nil_class;
    case KIND_FALSE:
      return b->views->false_class;
    case KIND_TRUE:
      return b->views->true_class;
    case KIND_OBJECT:
      return type.class_index;
    default:
      return 0;
  }
}

Node *value_class_index(Builder *b, Node *node) {
  node = value_to_test(b, value_tagged(b, node));
  Node *index = value_new(b, NODE_CLASS_INDEX, REP_RAW, node, NULL);
  const Type type = builder_type(b, node);
  index->subject =
      (Subject){0, type_may_be(type, KIND_IMMEDIATE), !type_has_trait(type, TRAIT_FOLLOWED)};
  return value_share(b, index);
}

Node *value_class(Builder *b, Node *node) {
  const uint32_t class_index = value_known_class(b, node);
  Node *class_object = class_index != 0 ? broker_class_at(b->broker, class_index) : NULL;
  if (class_object != NULL) return class_object;
  class_object = value_new(b, NODE_CLASS_AT, REP_TAGGED, value_class_index(b, node), NULL);
  class_object->type = type_of_instance(0, 0);
  return value_share(b, class_object);
}

Node *value_unbox(Builder *b, Node *node, bool accepts_integer) {
  Node *known = float_known_value(b, node);
  if (known != NULL) return known;
  node = value_to_test(b, value_tagged(b, node));
  Node *unboxed = value_new(b, NODE_UNBOX_FLOAT, REP_FLOAT, node, NULL);
  unboxed->accepts_integer = accepts_integer && type_may_be(builder_type(b, node), KIND_INTEGER);
  known = state_find_expression(b->state, unboxed);
  if (known != NULL) return node_resolved(known);
  guard_node(b, unboxed, REASON_OPERAND);
  state_add_expression(b->state, unboxed);
  Type accepted = type_of_floats();
  if (unboxed->accepts_integer) accepted.kinds |= KIND_INTEGER;
  state_refine(b->state, node, accepted);
  return unboxed;
}

// ---- Checks

static Node *append_with_exit(Builder *b, Node *node, Reason reason) {
  State *state = b->state;
  if (state->snapshot == NULL) state->snapshot = state_snapshot(b, b->scope->index, false);
  node->snapshot = state->snapshot;
  node->reason = (uint8_t)reason;
  return value_append(b, node);
}

Node *guard_node(Builder *b, Node *node, Reason reason) {
  if (b->fallback != NULL) {
    State *failed = branch_on_node(b, node, b->fallback->probability);
    failed->next = b->fallback->paths;
    b->fallback->paths = failed;
    return node;
  }
  return append_with_exit(b, node, reason);
}

void guard_that(Builder *b, LirCondition condition, Node *left, Node *right, Reason reason) {
  const Comparison original = {condition, left, right};
  const Comparison c = normalize(b, original);
  if (decide(b, original, c) == 1) return;
  guard_node(b, new_comparison(b, NODE_CHECK, REP_NONE, c), reason);
  if (b->fallback != NULL)
    state_assume(b->fallback->paths, (Comparison){lir_negate(c.condition), c.left, c.right});
  assume(b->state, original, c);
}

Node *guard_kinds(Builder *b, Node *node, uint8_t kinds, Reason reason) {
  if (type_is(builder_type(b, node), kinds)) return node;
  node = value_tagged(b, node);
  if (kinds == KIND_POINTER) {
    guard_that(b, LIR_TEST_ZERO, node, value_raw(b, TAG_MASK), reason);
  } else {
    guard_that(b, LIR_TEST_NONZERO, node, value_raw(b, kinds), reason);
  }
  return node;
}

void guard_range(Builder *b, Node *integer, int64_t min, int64_t max, Reason reason) {
  const Type type = builder_type(b, integer);
  if (type.min < min && type.max > max) {
    Node *distance = value_binary(b, LIR_SUB, REP_RAW, integer, value_raw(b, min * 8));
    guard_that(b, LIR_BELOW_EQ, distance, value_raw(b, (max - min) * 8 + TAG_SMALL_INTEGER),
               reason);
    state_refine(b->state, integer, type_of_range(min, max));
  } else {
    guard_that(b, LIR_GE, integer, value_integer(b, min), reason);
    guard_that(b, LIR_LE, integer, value_integer(b, max), reason);
  }
}

Node *guard_class(Builder *b, Node *node, uint32_t class_index, Reason reason) {
  if (value_known_class(b, node) == class_index) return node;
  if (class_index <= TAG_MASK) return guard_kinds(b, node, (uint8_t)class_index, reason);
  node = value_tagged(b, node);
  Node *single = single_object_of_class(b, class_index);
  if (single != NULL) {
    guard_that(b, LIR_EQ, node, single, reason);
    return node;
  }
  broker_use_class(b->broker, class_index);
  const Type type = builder_type(b, value_to_test(b, node));
  if (type.class_index == class_index && type_is(type, KIND_OBJECT | KIND_NIL)) {
    guard_that(b, LIR_NE, node, b->nil, reason);
    return node;
  }
  Node *check = value_new(b, NODE_CHECK_CLASS, REP_NONE, node, NULL);
  check->subject = (Subject){class_index, type_may_be(type, KIND_IMMEDIATE),
                             !type_has_trait(type, TRAIT_FOLLOWED)};
  guard_node(b, check, reason);
  state_refine(b->state, node, type_of_instance(class_index, 0));
  return node;
}

void guard_header(Builder *b, Node *object, LirCondition condition, uint8_t byte, uint8_t value,
                  Reason reason) {
  Node *check = value_new(b, NODE_CHECK_SHAPE, REP_NONE, object, NULL);
  check->shape = (ShapeTest){byte, (uint8_t)condition, value};
  if (state_find_expression(b->state, check) != NULL) return;
  guard_node(b, check, reason);
  state_add_expression(b->state, check);
}

void guard_never(Builder *b, Reason reason) {
  append_with_exit(b, value_new(b, NODE_DEOPTIMIZE, REP_NONE, NULL, NULL), reason);
  builder_abandon(b);
}

// ---- Control

State *branch_on_node(Builder *b, Node *node, float failure_probability) {
  State *passed = b->state;
  Block *block = passed->block;
  value_append(b, node);
  block->failure_probability = failure_probability;
  State *failed = state_copy(b, passed);
  passed->block = graph_new_block(b->graph, 1);
  failed->block = graph_new_block(b->graph, 1);
  block_link(block, passed->block);
  block_link(block, failed->block);
  passed->frequency *= 1 - failure_probability;
  failed->frequency *= failure_probability;
  return failed;
}

State *branch_on(Builder *b, Comparison comparison, float failure_probability) {
  Comparison c = normalize(b, comparison);
  const int verdict = decide(b, comparison, c);
  if (verdict == 1) return NULL;
  State *failed = b->state;
  if (verdict == 0) {
    b->state = NULL;
    return failed;
  }
  failed = branch_on_node(b, new_comparison(b, NODE_CHECK, REP_NONE, c), failure_probability);
  assume(b->state, comparison, c);
  comparison.condition = lir_negate(comparison.condition);
  c.condition = lir_negate(c.condition);
  assume(failed, comparison, c);
  return failed;
}

void branch_to(Builder *b, State *state, Block *target) {
  block_append(state->block, value_new(b, NODE_GOTO, REP_NONE, NULL, NULL));
  block_link(state->block, target);
}

Node *value_call(Builder *b, NodeOperation operation, Node **inputs, uint32_t input_count,
                 uint32_t next, bool awaits_value) {
  const bool has_result = *node_table[operation].result != 0;
  Node *call = graph_new_node(b->graph, operation, has_result ? REP_TAGGED : REP_NONE, input_count);
  for (uint32_t i = 0; i < input_count; i++) call->inputs[i] = inputs[i];
  call->snapshot = state_snapshot(b, next, awaits_value);
  if (operation == NODE_SERVE_EVENTS) call->spared = ALL_SLOTS;
  value_append(b, call);
  state_forget_heap(b->state);
  if (!node_has(call, ENDS_BLOCK)) b->progress.calls++;
  return call;
}
