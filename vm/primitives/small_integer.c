// SmallInteger arithmetic. Overflow and other kinds of argument fail, and the
// image's code takes over: its simulator and its tests can tell the difference.
#include "vm/primitives/support.h"
#include "vm/runtime/sends/arithmetic.h"

#define INTEGER_PRIMITIVE(name, operation)                                \
  PRIMITIVE(name) {                                                       \
    Oop left = args[argument_count - 1];                                  \
    Oop right = args[argument_count];                                     \
    Oop result = oop_is_small_integer(left & right)                       \
                     ? arithmetic_on_integers(vm, operation, left, right) \
                     : 0;                                                 \
    return result != 0 ? result : primitive_fail(ERROR_GENERIC);          \
  }

INTEGER_PRIMITIVE(add, OPERATOR_ADD)
INTEGER_PRIMITIVE(subtract, OPERATOR_SUBTRACT)
INTEGER_PRIMITIVE(less, OPERATOR_LESS)
INTEGER_PRIMITIVE(greater, OPERATOR_GREATER)
INTEGER_PRIMITIVE(less_or_equal, OPERATOR_LESS_OR_EQUAL)
INTEGER_PRIMITIVE(greater_or_equal, OPERATOR_GREATER_OR_EQUAL)
INTEGER_PRIMITIVE(equal, OPERATOR_EQUAL)
INTEGER_PRIMITIVE(not_equal, OPERATOR_NOT_EQUAL)
INTEGER_PRIMITIVE(multiply, OPERATOR_MULTIPLY)
INTEGER_PRIMITIVE(modulo, OPERATOR_MODULO)
INTEGER_PRIMITIVE(divide_exactly, OPERATOR_DIVIDE)
INTEGER_PRIMITIVE(divide_floored, OPERATOR_FLOOR_DIVIDE)
INTEGER_PRIMITIVE(divide_truncated, OPERATOR_QUOTIENT)

// The bit operations also take operands that are positive and fit 64 bits, and answer such.
#define BIT_PRIMITIVE(name, operator)                                    \
  PRIMITIVE(name) {                                                      \
    Oop left = args[argument_count - 1];                                 \
    Oop right = args[argument_count];                                    \
    if (oop_is_small_integer(left & right)) {                            \
      return (left operator right) | TAG_SMALL_INTEGER;                  \
    }                                                                    \
    uint64_t a = 0;                                                      \
    uint64_t b = 0;                                                      \
    if (!support_to_uint64(left, &a) || !support_to_uint64(right, &b)) { \
      return primitive_fail(ERROR_GENERIC);                              \
    }                                                                    \
    return support_from_uint64(vm, a operator b);                        \
  }

BIT_PRIMITIVE(bit_and, &)
BIT_PRIMITIVE(bit_or, |)
BIT_PRIMITIVE(bit_xor, ^)

// It also answers what fits 64 bits.
PRIMITIVE(bit_shift) {
  Oop left = args[argument_count - 1];
  Oop right = args[argument_count];
  if (!oop_is_small_integer(left & right)) return primitive_fail(ERROR_GENERIC);
  Oop result = arithmetic_shift(left, right);
  if (result != 0) return result;
  int64_t a = small_integer_value(left);
  int64_t b = small_integer_value(right);
  if (a == 0) return small_integer_from(0);
  if (b > 63) return primitive_fail(ERROR_GENERIC);
  int64_t shifted = (int64_t)((uint64_t)a << b);
  return shifted >> b == a ? support_from_int64(vm, shifted) : primitive_fail(ERROR_GENERIC);
}

// The step of Pharo's hash functions, on the low 28 bits.
PRIMITIVE(hash_multiply) {
  Oop operand = args[argument_count];
  uint64_t value = 0;
  if (oop_is_small_integer(operand)) {
    value = (uint64_t)small_integer_value(operand);
  } else if (oop_class_index(operand) == CLASS_INDEX_LARGE_POSITIVE_INTEGER &&
             oop_is_bytes(operand) && object_element_count(operand) >= 4) {
    value = object_slot(operand, 0);
  } else {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  return small_integer_from((int64_t)(value * HASH_MULTIPLIER & HASH_MASK));
}

NUMBERED_PRIMITIVES({1, add, 1, 2, FAILS_OFTEN, "integer", OPERATOR_ADD},
                    {2, subtract, 1, 2, FAILS_OFTEN, "integer", OPERATOR_SUBTRACT},
                    {3, less, 1, 2, FAILS_OFTEN, "integer", OPERATOR_LESS},
                    {4, greater, 1, 2, FAILS_OFTEN, "integer", OPERATOR_GREATER},
                    {5, less_or_equal, 1, 2, FAILS_OFTEN, "integer", OPERATOR_LESS_OR_EQUAL},
                    {6, greater_or_equal, 1, 2, FAILS_OFTEN, "integer", OPERATOR_GREATER_OR_EQUAL},
                    {7, equal, 1, 2, FAILS_OFTEN, "integer", OPERATOR_EQUAL},
                    {8, not_equal, 1, 2, FAILS_OFTEN, "integer", OPERATOR_NOT_EQUAL},
                    {9, multiply, 1, 2, FAILS_OFTEN, "integer", OPERATOR_MULTIPLY},
                    {10, divide_exactly, 1, 2, FAILS_OFTEN, "integer", OPERATOR_DIVIDE},
                    {11, modulo, 1, 2, NO_EFFECTS, "integer", OPERATOR_MODULO},
                    {12, divide_floored, 1, 2, NO_EFFECTS, "integer", OPERATOR_FLOOR_DIVIDE},
                    {13, divide_truncated, 1, 2, NO_EFFECTS, "integer", OPERATOR_QUOTIENT},
                    {14, bit_and, 1, 2, MAY_READ | MAY_ALLOCATE, "integer", OPERATOR_BIT_AND},
                    {15, bit_or, 1, 2, MAY_READ | MAY_ALLOCATE, "integer", OPERATOR_BIT_OR},
                    {16, bit_xor, 1, 2, MAY_READ | MAY_ALLOCATE, "integer", OPERATOR_BIT_XOR},
                    {17, bit_shift, 1, 2, MAY_ALLOCATE | FAILS_OFTEN, "integer",
                     OPERATOR_BIT_SHIFT},
                    {159, hash_multiply, 0, 1, MAY_READ | ANSWERS_SMALL_INTEGER, "hash_multiply"})
