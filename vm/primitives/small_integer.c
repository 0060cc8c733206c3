// SmallInteger arithmetic (primitives 1-17). Overflow and other kinds of argument fail, and the
// image's code takes over: its simulator and its tests can tell the difference.
#include "vm/primitives/support.h"

static Oop checked(int64_t value) {
  return small_integer_fits(value) ? small_integer_from(value) : primitive_fail(ERROR_GENERIC);
}

// Declares a primitive whose body sees the two operands as `a` and `b`.
#define INTEGER_PRIMITIVE(name)                                                      \
  static inline Oop name##_values(Vm *vm, int64_t a, int64_t b);                     \
  PRIMITIVE(name) {                                                                  \
    Oop left = args[argument_count - 1];                                             \
    Oop right = args[argument_count];                                                \
    if (!oop_is_small_integer(left & right)) return primitive_fail(ERROR_GENERIC);   \
    return name##_values(vm, small_integer_value(left), small_integer_value(right)); \
  }                                                                                  \
  static inline Oop name##_values(__attribute__((unused)) Vm *vm, int64_t a, int64_t b)

INTEGER_PRIMITIVE(add) { return checked(a + b); }
INTEGER_PRIMITIVE(subtract) { return checked(a - b); }
INTEGER_PRIMITIVE(less) { return vm_boolean(vm, a < b); }
INTEGER_PRIMITIVE(greater) { return vm_boolean(vm, a > b); }
INTEGER_PRIMITIVE(less_or_equal) { return vm_boolean(vm, a <= b); }
INTEGER_PRIMITIVE(greater_or_equal) { return vm_boolean(vm, a >= b); }
INTEGER_PRIMITIVE(equal) { return vm_boolean(vm, a == b); }
INTEGER_PRIMITIVE(not_equal) { return vm_boolean(vm, a != b); }

INTEGER_PRIMITIVE(multiply) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? primitive_fail(ERROR_GENERIC) : checked(product);
}

INTEGER_PRIMITIVE(divide_exactly) {
  return b == 0 || a % b != 0 ? primitive_fail(ERROR_GENERIC) : checked(a / b);
}

INTEGER_PRIMITIVE(modulo) {
  if (b == 0) return primitive_fail(ERROR_GENERIC);
  int64_t remainder = a % b;
  return small_integer_from(remainder != 0 && (remainder ^ b) < 0 ? remainder + b : remainder);
}

INTEGER_PRIMITIVE(divide_floored) {
  if (b == 0) return primitive_fail(ERROR_GENERIC);
  return checked(a / b - (a % b != 0 && (a ^ b) < 0));
}

INTEGER_PRIMITIVE(divide_truncated) {
  return b == 0 ? primitive_fail(ERROR_GENERIC) : checked(a / b);
}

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

INTEGER_PRIMITIVE(bit_shift) {
  if (b <= 0) return small_integer_from(a >> (b < -63 ? 63 : -b));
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

NUMBERED_PRIMITIVES({1, add, 1, 2}, {2, subtract, 1, 2}, {3, less, 1, 2}, {4, greater, 1, 2},
                    {5, less_or_equal, 1, 2}, {6, greater_or_equal, 1, 2}, {7, equal, 1, 2},
                    {8, not_equal, 1, 2}, {9, multiply, 1, 2}, {10, divide_exactly, 1, 2},
                    {11, modulo, 1, 2}, {12, divide_floored, 1, 2}, {13, divide_truncated, 1, 2},
                    {14, bit_and, 1, 2}, {15, bit_or, 1, 2}, {16, bit_xor, 1, 2},
                    {17, bit_shift, 1, 2}, {159, hash_multiply, 0, 1})
