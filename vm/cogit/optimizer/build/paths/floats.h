// Unboxed floats. One that does not fit an immediate is an object, which a program may compare,
// hash, change in place or exchange for another. So in a state **each unboxed node is one object,
// which nothing else refers to yet**:
//
// - two operations never answer one node, even where one computation serves both;
// - boxing replaces the node everywhere, and the box is trusted only until other code runs;
// - a phi stays unboxed only if it takes over every reference to its inputs (merge.c, loops.c).
//
// None of this binds a float that is known to be an immediate, since that has no identity.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_FLOATS_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_FLOATS_H_

#include "vm/cogit/optimizer/build/paths/values.h"

// Appends an operation, as value_share does, and answers a float of its own. `right` is NULL for
// one of one operand.
Node *float_operate(Builder *b, LirOpcode opcode, Node *left, Node *right);
// The state's values stay unboxed only if the float has no identity.
Node *float_box(Builder *b, Node *node);
// Whether an unboxed node can take its place in a state, and that node.
bool float_can_be_unboxed(const State *state, const Node *node);
Node *float_unboxed(Builder *b, Node *node);
// Its present value, as an operand, if that takes no check. Otherwise NULL.
Node *float_known_value(Builder *b, Node *node);
// Makes that `value`, until other code runs.
void float_note_value(Builder *b, State *state, Node *node, Node *value);

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_FLOATS_H_
