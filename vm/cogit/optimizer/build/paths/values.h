// Making the nodes that neither fail nor touch memory, unless an equal one is at hand.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_VALUES_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_VALUES_H_

#include "vm/cogit/optimizer/build/paths/state.h"

static inline Node *value_constant(Builder *b, Ref ref) { return broker_constant(b->broker, ref); }
static inline Node *value_integer(Builder *b, int64_t value) {
  return graph_constant(b->graph, REP_TAGGED, small_integer_from(value));
}
static inline Node *value_truth(Builder *b, bool value) {
  return graph_constant(b->graph, REP_TAGGED,
                        value ? b->graph->true_object : b->graph->false_object);
}
static inline Node *value_raw(Builder *b, int64_t value) {
  return graph_constant(b->graph, REP_RAW, (uint64_t)value);
}
static inline Node *value_float(Builder *b, double value) {
  return graph_constant(b->graph, REP_FLOAT, double_to_bits(value));
}

// A node with up to two inputs, in no block yet.
Node *value_new(Builder *b, NodeOperation operation, Representation representation, Node *first,
                Node *second);
Node *value_append(Builder *b, Node *node);
// Appends it, unless an equal one is at hand.
Node *value_share(Builder *b, Node *node);
Node *value_binary(Builder *b, LirOpcode opcode, Representation representation, Node *left,
                   Node *right);
// A raw word from a value and a constant.
static inline Node *value_with_word(Builder *b, LirOpcode opcode, Node *left, int64_t right) {
  return value_binary(b, opcode, REP_RAW, left, value_raw(b, right));
}
Node *value_tag(Builder *b, Node *raw, uint8_t tag, int64_t min, int64_t max);
Node *value_untag(Builder *b, Node *tagged);

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_VALUES_H_
