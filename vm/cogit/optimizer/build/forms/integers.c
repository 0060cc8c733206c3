#include "vm/cogit/optimizer/build/forms/integers.h"

enum { MAX_SHIFT = 59 };

// Whether it only adds the tag to its first input.
static bool is_tagged_product(const Node *tagged) {
  return tagged->operation == NODE_BINARY && tagged->opcode == LIR_ADD &&
         tagged->inputs[0]->representation == REP_RAW && node_is_constant(tagged->inputs[1]) &&
         tagged->inputs[1]->bits == TAG_SMALL_INTEGER;
}

// The value times eight.
static Node *scaled(Builder *b, Node *tagged) {
  if (is_tagged_product(tagged)) return tagged->inputs[0];
  if (tagged->operation == NODE_TAG)
    return value_binary(b, LIR_SHL, REP_RAW, tagged->inputs[0], value_raw(b, TAG_BITS));
  return value_binary(b, LIR_SUB, REP_RAW, tagged, value_raw(b, TAG_SMALL_INTEGER));
}

static Node *with_range(Builder *b, Node *node, int64_t min, int64_t max) {
  if (min == max && small_integer_fits(min)) return value_integer(b, min);
  const Type type = type_of_range(min, max);
  // A node that has just been made has this range wherever it is defined.
  if (node->type.kinds == KIND_ANY && node == b->state->block->last) node->type = type;
  state_refine(b->state, node, type);
  return node;
}

static Node *checked(Builder *b, LirOpcode opcode, Representation representation, Node *left,
                     Node *right, Type type) {
  Node *node = value_new(b, NODE_CHECKED, representation, left, right);
  node->opcode = opcode;
  node->type = type;
  Node *known = state_find_expression(b->state, node);
  if (known != NULL) return known;
  guard_node(b, node, REASON_OVERFLOW);
  state_add_expression(b->state, node);
  return node;
}

static bool range_fits(int64_t min, int64_t max) {
  return small_integer_fits(min) && small_integer_fits(max);
}

static Node *add(Builder *b, bool subtracts, Node *left, Node *right) {
  const Type l = builder_type(b, left);
  const Type r = builder_type(b, right);
  const int64_t min = subtracts ? l.min - r.max : l.min + r.min;
  const int64_t max = subtracts ? l.max - r.min : l.max + r.max;
  if (node_is_constant(right) && r.kinds == KIND_INTEGER && small_integer_fits(-r.min) &&
      is_tagged_product(left)) {
    // Both constants are added at once.
    Node *addend = value_raw(b, (subtracts ? -r.min : r.min) * 8 + TAG_SMALL_INTEGER);
    if (!range_fits(min, max))
      return checked(b, LIR_ADD_OVERFLOW, REP_TAGGED, left->inputs[0], addend,
                     type_of_range(min, max));
    return with_range(b, value_binary(b, LIR_ADD, REP_TAGGED, left->inputs[0], addend), min, max);
  }
  if (range_fits(min, max)) {
    return with_range(
        b, value_binary(b, subtracts ? LIR_SUB : LIR_ADD, REP_TAGGED, left, scaled(b, right)), min,
        max);
  }
  return checked(b, subtracts ? LIR_SUB_OVERFLOW : LIR_ADD_OVERFLOW, REP_TAGGED, left,
                 scaled(b, right), type_of_range(min, max));
}

static int64_t saturated_product(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? ((a < 0) != (b < 0) ? INT64_MIN : INT64_MAX)
                                                : product;
}

// `factor` is a raw word within `r`.
static Node *multiply(Builder *b, Node *left, Node *factor, Type r) {
  const Type l = builder_type(b, left);
  const int64_t corners[] = {saturated_product(l.min, r.min), saturated_product(l.min, r.max),
                             saturated_product(l.max, r.min), saturated_product(l.max, r.max)};
  const int64_t min =
      smaller_of(smaller_of(corners[0], corners[1]), smaller_of(corners[2], corners[3]));
  const int64_t max =
      larger_of(larger_of(corners[0], corners[1]), larger_of(corners[2], corners[3]));
  Node *product = scaled(b, left);
  if (!range_fits(min, max) && r.min == 2 && r.max == 2) {
    product = checked(b, LIR_ADD_OVERFLOW, REP_RAW, product, product, type_of_kinds(KIND_ANY));
  } else if (!range_fits(min, max)) {
    product = checked(b, LIR_MUL_OVERFLOW, REP_RAW, product, factor, type_of_kinds(KIND_ANY));
  } else if (r.min == r.max && r.min > 0 && (r.min & (r.min - 1)) == 0) {
    product =
        value_binary(b, LIR_SHL, REP_RAW, product, value_raw(b, __builtin_ctzll((uint64_t)r.min)));
  } else {
    product = value_binary(b, LIR_MUL, REP_RAW, product, factor);
  }
  return with_range(
      b, value_binary(b, LIR_ADD, REP_TAGGED, product, value_raw(b, TAG_SMALL_INTEGER)), min, max);
}

static Node *raw(Builder *b, LirOpcode opcode, Node *left, Node *right) {
  return value_binary(b, opcode, REP_RAW, left, right);
}
static Node *sign_mask(Builder *b, Node *word) { return raw(b, LIR_SAR, word, value_raw(b, 63)); }

static Node *tag(Builder *b, Node *word, int64_t min, int64_t max) {
  return with_range(b, value_tag(b, word, TAG_SMALL_INTEGER, min, max), min, max);
}

static bool is_power_of_two(Type type) {
  return type.min == type.max && type.min > 0 && (type.min & (type.min - 1)) == 0;
}

// Of raw words: the dividend is from 0 to `largest`, and the divisor is positive.
static Node *divide_naturals(Builder *b, Node *dividend, int64_t largest, Node *divisor) {
  if (!node_is_constant(divisor) || divisor->bits < 2) return raw(b, LIR_DIV, dividend, divisor);
  const int bits = 64 - __builtin_clzll((uint64_t)divisor->bits - 1);
  const int width = 64 - __builtin_clzll((uint64_t)largest | 1);
  if (width < 32 && bits < 32) {
    const int64_t factor = (INT64_C(1) << (width + bits)) / divisor->bits + 1;
    return raw(b, LIR_SHR, raw(b, LIR_MUL, dividend, value_raw(b, factor)),
               value_raw(b, width + bits));
  }
  const uint64_t reciprocal =
      (uint64_t)(((unsigned __int128)1 << (63 + bits)) / (uint64_t)divisor->bits) + 1;
  return raw(b, LIR_SHR, raw(b, LIR_MUL_HIGH_UNSIGNED, dividend, value_raw(b, (int64_t)reciprocal)),
             value_raw(b, bits - 1));
}

// A negative dividend is complemented before and after, which rounds downward.
static Node *floor_quotient(Builder *b, Node *left, Node *right) {
  Node *dividend = value_untag(b, left);
  Node *divisor = value_untag(b, right);
  const Type l = builder_type(b, left);
  if (l.min >= 0) return divide_naturals(b, dividend, l.max, divisor);
  Node *sign = sign_mask(b, left);
  return raw(b, LIR_XOR,
             divide_naturals(b, raw(b, LIR_XOR, dividend, sign), larger_of(l.max, ~l.min), divisor),
             sign);
}

static Node *shift_right(Builder *b, Node *left, int64_t count) {
  const Type l = builder_type(b, left);
  count = smaller_of(count, 63 - TAG_BITS);
  return count == 0 ? left
                    : tag(b, raw(b, LIR_SAR, left, value_raw(b, count + TAG_BITS)), l.min >> count,
                          l.max >> count);
}

static Node *bitwise(Builder *b, Operator operation, Node *left, Node *right) {
  const Type l = builder_type(b, left);
  const Type r = builder_type(b, right);
  if (operation == OPERATOR_BIT_AND) {
    // With the whole tag in it, a mask of low bits is one run of ones, which ARM64 can encode.
    Node *mask = node_is_constant(right) ? value_raw(b, right->bits | TAG_MASK) : right;
    Node *result = value_binary(b, LIR_AND, REP_TAGGED, left, mask);
    if (l.min < 0 && r.min < 0) return with_range(b, result, SMALL_INTEGER_MIN, SMALL_INTEGER_MAX);
    return with_range(b, result, 0,
                      l.min < 0   ? r.max
                      : r.min < 0 ? l.max
                                  : smaller_of(l.max, r.max));
  }
  Node *result = operation == OPERATOR_BIT_OR
                     ? value_binary(b, LIR_OR, REP_TAGGED, left, right)
                     : value_binary(b, LIR_XOR, REP_TAGGED, left, scaled(b, right));
  if (l.min < 0 || r.min < 0) return with_range(b, result, SMALL_INTEGER_MIN, SMALL_INTEGER_MAX);
  return with_range(b, result, 0,
                    (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(l.max | r.max | 1))));
}

// Negative divisors are rare enough to be left to the real primitive.
static Node *divide(Builder *b, Operator operation, Node *left, Node *right) {
  guard_that(b, LIR_GT, right, value_integer(b, 0), REASON_PRIMITIVE);
  const Type l = builder_type(b, left);
  const Type r = builder_type(b, right);
  const int64_t min = smaller_of(l.min, 0);
  const int64_t max = larger_of(l.max, 0) / larger_of(r.min, 1);
  if (operation == OPERATOR_QUOTIENT && l.min < 0) {
    if (!node_is_constant(right))
      return tag(b, raw(b, LIR_DIV, value_untag(b, left), value_untag(b, right)), min, max);
    Node *sign = sign_mask(b, left);
    Node *magnitude = raw(b, LIR_SUB, raw(b, LIR_XOR, value_untag(b, left), sign), sign);
    return tag(
        b,
        raw(b, LIR_SUB,
            raw(b, LIR_XOR,
                divide_naturals(b, magnitude, larger_of(l.max, -l.min), value_untag(b, right)),
                sign),
            sign),
        min, max);
  }
  if (is_power_of_two(r)) {
    if (operation == OPERATOR_MODULO)
      return bitwise(b, OPERATOR_BIT_AND, left, value_integer(b, r.min - 1));
    if (operation == OPERATOR_DIVIDE)
      guard_that(b, LIR_TEST_ZERO, left, value_raw(b, (r.min - 1) * 8), REASON_PRIMITIVE);
    return shift_right(b, left, __builtin_ctzll((uint64_t)r.min));
  }
  if (operation == OPERATOR_MODULO && !node_is_constant(right)) {
    Node *divisor = value_untag(b, right);
    Node *rest = raw(b, LIR_REM, value_untag(b, left), divisor);
    if (l.min < 0) rest = raw(b, LIR_ADD, rest, raw(b, LIR_AND, divisor, sign_mask(b, rest)));
    return tag(b, rest, 0, r.max - 1);
  }
  Node *quotient = floor_quotient(b, left, right);
  if (operation == OPERATOR_MODULO) {
    return with_range(
        b, value_binary(b, LIR_SUB, REP_TAGGED, left, raw(b, LIR_MUL, quotient, scaled(b, right))),
        0, r.max - 1);
  }
  if (operation == OPERATOR_DIVIDE) {
    guard_that(b, LIR_EQ, raw(b, LIR_MUL, quotient, value_untag(b, right)), value_untag(b, left),
               REASON_PRIMITIVE);
  }
  return tag(b, quotient, min, max);
}

static Node *shift(Builder *b, Node *left, Node *right) {
  if (node_is_constant(right) && right->type.min <= 0)
    return shift_right(b, left, -right->type.min);
  guard_range(b, right, -MAX_SHIFT, MAX_SHIFT, REASON_OVERFLOW);
  const Type l = builder_type(b, left);
  const Type r = builder_type(b, right);
  Node *count = value_untag(b, right);
  if (r.min < 0) {
    Node *down = value_share(b, value_new(b, NODE_NEGATE, REP_RAW, count, NULL));
    if (r.max > 0) {
      down = raw(b, LIR_AND, down, sign_mask(b, count));
      count = raw(b, LIR_ADD, count, down);
    }
    left = tag(b, raw(b, LIR_SAR, value_untag(b, left), down), smaller_of(l.min, 0),
               larger_of(l.max, 0));
    if (r.max <= 0) return left;
  }
  const Type factors = type_of_range(INT64_C(1) << smaller_of(larger_of(r.min, 0), MAX_SHIFT),
                                     INT64_C(1) << smaller_of(r.max, MAX_SHIFT));
  return multiply(b, left, raw(b, LIR_SHL, value_raw(b, 1), count), factors);
}

Node *integers_operate(Builder *b, Operator operation, Node *left, Node *right) {
  const bool commutes = operation == OPERATOR_ADD || operation == OPERATOR_MULTIPLY ||
                        (operation >= OPERATOR_BIT_AND && operation <= OPERATOR_BIT_XOR);
  if (commutes && node_is_constant(left) && !node_is_constant(right))
    return integers_operate(b, operation, right, left);
  switch (operation) {
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
      return add(b, operation == OPERATOR_SUBTRACT, left, right);
    case OPERATOR_MULTIPLY:
      return multiply(b, left, value_untag(b, right), builder_type(b, right));
    case OPERATOR_DIVIDE:
    case OPERATOR_MODULO:
    case OPERATOR_FLOOR_DIVIDE:
    case OPERATOR_QUOTIENT:
      return divide(b, operation, left, right);
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR:
      return bitwise(b, operation, left, right);
    case OPERATOR_BIT_SHIFT:
      return shift(b, left, right);
    default:
      return value_boolean(b, (Comparison){operator_integer_condition(operation), left, right});
  }
}
