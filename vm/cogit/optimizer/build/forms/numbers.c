// The inline forms of the primitives of SmallIntegers and floats.
#include "vm/cogit/optimizer/build/forms/numbers.h"

#include <math.h>

#include "vm/cogit/optimizer/build/forms/forms.h"
#include "vm/runtime/sends/arithmetic.h"

static Node *integer_to_double(Builder *b, Node *integer) {
  if (node_is_constant(integer) && integer->type.kinds == KIND_INTEGER)
    return value_float(b, (double)integer->type.min);
  return value_share(b,
                     value_new(b, NODE_INTEGER_TO_FLOAT, REP_FLOAT, value_untag(b, integer), NULL));
}

// A float primitive's argument, where `kinds` are expected.
static Node *to_double(Builder *b, Node *node, uint8_t kinds) {
  if (kinds != KIND_INTEGER) return value_unbox(b, node, (kinds & KIND_INTEGER) != 0);
  node = guard_kinds(b, node, KIND_INTEGER, REASON_OPERAND);
  guard_range(b, node, -ARITHMETIC_EXACT_LIMIT, ARITHMETIC_EXACT_LIMIT, REASON_OVERFLOW);
  return integer_to_double(b, node);
}

Node *numbers_operate_on_floats(Builder *b, const Send *send, Operator operation,
                                uint8_t right_kinds) {
  Node *left = value_unbox(b, send_operand(b, send, 0), false);
  Node *right = to_double(b, send_operand(b, send, 1), right_kinds);
  if (operator_compares(operation))
    return value_boolean(b, (Comparison){operator_float_condition(operation), left, right});
  if (operation == OPERATOR_DIVIDE &&
      !(node_is_constant(right) && double_from_bits((uint64_t)right->bits) != 0)) {
    guard_that(b, LIR_FNE, right, value_float(b, 0), REASON_PRIMITIVE);
  }
  return float_operate(b, operator_float_opcode(operation), left, right);
}

Node *numbers_operate_on_integers(Builder *b, const Send *send, Operator operation) {
  Node *left = guard_kinds(b, send_operand(b, send, 0), KIND_INTEGER, REASON_OPERAND);
  return integers_operate(b, operation, left,
                          guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_OPERAND));
}

// ---- Primitives

// The bit operations take large integers too.
static bool integer_must_fail(Builder *b, const Send *send, uint32_t variant) {
  return variant <= OPERATOR_QUOTIENT && !type_may_be(send_operand_type(b, send, 1), KIND_INTEGER);
}

OPTIMIZER_FORM(integer, .must_fail = integer_must_fail) {
  if (send->numbers_are_done || send_operand_type(b, send, 0).kinds != KIND_INTEGER ||
      !type_may_be(send_operand_type(b, send, 1), KIND_INTEGER))
    return NULL;
  return numbers_operate_on_integers(b, send, variant);
}

// Those of the argument that a float's operators take.
static uint8_t float_argument_kinds(const Builder *b, const Send *send) {
  const Type argument = send_operand_type(b, send, 1);
  return (argument.kinds & KIND_INTEGER) | (type_may_be_float(argument) ? KIND_SMALL_FLOAT : 0);
}

static bool float_must_fail(Builder *b, const Send *send, uint32_t variant) {
  (void)variant;
  return float_argument_kinds(b, send) == 0;
}

OPTIMIZER_FORM(float, .must_fail = float_must_fail) {
  const uint8_t kinds = float_argument_kinds(b, send);
  if (send->numbers_are_done || !type_is_float(send_operand_type(b, send, 0)) || kinds == 0)
    return NULL;
  return numbers_operate_on_floats(b, send, variant, kinds);
}

OPTIMIZER_FORM(as_float) {
  if (send_operand_type(b, send, 0).kinds != KIND_INTEGER) return NULL;
  return integer_to_double(b, send_operand(b, send, 0));
}

// NULL unless it is known to be a float.
static Node *unboxed_receiver(Builder *b, const Send *send) {
  return type_is_float(send_operand_type(b, send, 0))
             ? value_unbox(b, send_operand(b, send, 0), false)
             : NULL;
}

OPTIMIZER_FORM(truncated) {
  Node *value = unboxed_receiver(b, send);
  if (value == NULL) return NULL;
  guard_that(b, LIR_FLT, float_operate(b, LIR_FABS, value, NULL),
             value_float(b, -(double)SMALL_INTEGER_MIN), REASON_OVERFLOW);
  return value_tag(b, value_share(b, value_new(b, NODE_TRUNCATE_FLOAT, REP_RAW, value, NULL)),
                   TAG_SMALL_INTEGER, SMALL_INTEGER_MIN, SMALL_INTEGER_MAX);
}

OPTIMIZER_FORM(square_root) {
  Node *value = unboxed_receiver(b, send);
  if (value == NULL) return NULL;
  guard_that(b, LIR_FGE, value, value_float(b, 0), REASON_PRIMITIVE);
  return float_operate(b, LIR_FSQRT, value, NULL);
}

static Node *call_math(Builder *b, const Send *send, double (*function)(double)) {
  Node *value = unboxed_receiver(b, send);
  if (value == NULL) return NULL;
  Node *call = value_new(b, NODE_CALL_MATH, REP_FLOAT, value, NULL);
  call->function = (const void *)function;
  return value_append(b, call);
}

OPTIMIZER_FORM(sine) { return call_math(b, send, sin); }
OPTIMIZER_FORM(arc_tangent) { return call_math(b, send, atan); }
OPTIMIZER_FORM(logarithm) { return call_math(b, send, log); }
OPTIMIZER_FORM(exponential) { return call_math(b, send, exp); }

static bool may_be_coordinate(Type type) {
  return type_may_be(type, KIND_INTEGER | KIND_SMALL_FLOAT) || type_is_float(type);
}

OPTIMIZER_FORM(make_point) {
  const uint32_t class_index =
      may_be_coordinate(send_operand_type(b, send, 1)) ? broker_point_class(b->broker) : 0;
  if (class_index == 0) return NULL;
  if (!type_is_float(send_operand_type(b, send, 1)))
    guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER | KIND_SMALL_FLOAT, REASON_PRIMITIVE);
  Node *fields[POINT_SLOTS] = {send_operand(b, send, 0), send_operand(b, send, 1)};
  return virtual_new(b, header_make(class_index, FORMAT_FIXED, POINT_SLOTS), fields, POINT_SLOTS);
}
