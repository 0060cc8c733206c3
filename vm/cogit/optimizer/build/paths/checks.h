// Comparisons, checks, branches and calls, unless what is known makes them needless.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_CHECKS_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_CHECKS_H_

#include "vm/cogit/optimizer/build/paths/virtuals.h"

Node *value_boolean(Builder *b, Comparison comparison);
Node *value_identical(Builder *b, LirCondition condition, Node *left, Node *right);
Node *value_followed(Builder *b, Node *node);
// Followed, if a forwarder could lead to another kind of value: nil, a Boolean or an immediate.
Node *value_to_test(Builder *b, Node *node);
// Its class index if that is known, else 0.
uint32_t value_known_class(const Builder *b, const Node *node);
static inline Shape value_shape(Builder *b, const Node *node) {
  return broker_shape(b->broker, value_known_class(b, node));
}
Node *value_class_index(Builder *b, Node *node);
Node *value_class(Builder *b, Node *node);
// A float's present value, as an operand. Checks that it is one, or else a SmallInteger if those
// are accepted.
Node *value_unbox(Builder *b, Node *node, bool accepts_integer);

// Appends a node that can fail.
Node *guard_node(Builder *b, Node *node, Reason reason);
void guard_that(Builder *b, LirCondition condition, Node *left, Node *right, Reason reason);
// `kinds` is KIND_POINTER or a set of immediate kinds.
Node *guard_kinds(Builder *b, Node *node, uint8_t kinds, Reason reason);
void guard_range(Builder *b, Node *integer, int64_t min, int64_t max, Reason reason);
Node *guard_class(Builder *b, Node *node, uint32_t class_index, Reason reason);
// `byte` is an offset in the header.
void guard_header(Builder *b, Node *object, LirCondition condition, uint8_t byte, uint8_t value,
                  Reason reason);
// Ends the path in the interpreter.
void guard_never(Builder *b, Reason reason);

// Ends the block with a node that can fail. Goes on where it does not; answers the other path.
State *branch_on_node(Builder *b, Node *node, float failure_probability);
// Goes on where it holds, and answers the other path. Either may be NULL.
State *branch_on(Builder *b, Comparison comparison, float failure_probability);
// Ends the block with a jump.
void branch_to(Builder *b, State *state, Block *target);

// Appends a call, for the time of which the activation waits before its instruction `next`. The
// caller fills in its attribute.
Node *value_call(Builder *b, NodeOperation operation, Node **inputs, uint32_t input_count,
                 uint32_t next, bool awaits_value);

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_CHECKS_H_
