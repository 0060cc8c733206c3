// The inline forms of the primitives for identity, hashes and characters.
#include "vm/cogit/operators.h"
#include "vm/cogit/optimizer/build/forms/forms.h"

enum { HASH_FACTOR = 1664525, HASH_MASK = (1 << 28) - 1 };

OPTIMIZER_FORM(identity) {
  return value_identical(b, operator_integer_condition(variant), send_operand(b, send, 0),
                         send_operand(b, send, 1));
}

OPTIMIZER_FORM(class) { return value_class(b, send_operand(b, send, 0)); }

OPTIMIZER_FORM(identity_hash, .is_partial = true) {
  Node *object = send_operand(b, send, 0);
  if (!type_is(builder_type(b, object), KIND_POINTER) || node_is_virtual(object)) return NULL;
  Node *hash = value_append(b, value_new(b, NODE_HASH, REP_RAW, value_followed(b, object), NULL));
  guard_that(b, LIR_NE, hash, value_raw(b, 0), REASON_PRIMITIVE);
  return value_tag(b, hash, TAG_SMALL_INTEGER, 1, HEADER_HASH_MASK);
}

OPTIMIZER_FORM(as_character, .takes_more_arguments = true) {
  Node *code = send_operand(b, send, send->message.argument_count);
  if (!type_may_be(builder_type(b, code), KIND_INTEGER)) return NULL;
  code = guard_kinds(b, code, KIND_INTEGER, REASON_PRIMITIVE);
  guard_range(b, code, 0, CHARACTER_MAX, REASON_PRIMITIVE);
  return value_tag(b, value_untag(b, code), TAG_CHARACTER, 0, 0);
}

OPTIMIZER_FORM(immediate_value) {
  Node *receiver = send_operand(b, send, 0);
  if (builder_type(b, receiver).kinds != KIND_CHARACTER) return NULL;
  return value_tag(b, value_untag(b, receiver), TAG_SMALL_INTEGER, 0, CHARACTER_MAX);
}

OPTIMIZER_FORM(hash_multiply) {
  Node *receiver = send_operand(b, send, 0);
  if (builder_type(b, receiver).kinds != KIND_INTEGER) return NULL;
  Node *product = value_with_word(b, LIR_MUL, value_untag(b, receiver), HASH_FACTOR);
  return value_tag(b, value_with_word(b, LIR_AND, product, HASH_MASK), TAG_SMALL_INTEGER, 0,
                   HASH_MASK);
}
