// The LargeIntegers plugin, and LargeInteger's own primitives (20-33). Those take operands of any
// size, which spares the image's code around the plugin and gives the same answers.
#include "vm/plugins/large_integers/big.h"

// Declares a primitive whose receiver and first argument are the integers `a` and `b`.
#define BIG_PRIMITIVE(name)                                                                      \
  static inline Oop name##_of(Vm *vm, Oop *args, Big *a, Big *b);                                \
  PRIMITIVE(name) {                                                                              \
    Big a;                                                                                       \
    Big b;                                                                                       \
    if (!big_view(args[0], &a) || !big_view(args[1], &b)) return primitive_fail(ERROR_GENERIC);  \
    return support_or_no_memory(name##_of(vm, args, &a, &b));                                    \
  }                                                                                              \
  static inline Oop name##_of(__attribute__((unused)) Vm *vm, __attribute__((unused)) Oop *args, \
                              Big *a, Big *b)

// ---- With signs ----

BIG_PRIMITIVE(add) { return big_add(vm, a, b); }
BIG_PRIMITIVE(multiply) { return big_multiply(vm, a, b); }
BIG_PRIMITIVE(less) { return vm_boolean(vm, big_compare(a, b) < 0); }
BIG_PRIMITIVE(greater) { return vm_boolean(vm, big_compare(a, b) > 0); }
BIG_PRIMITIVE(less_or_equal) { return vm_boolean(vm, big_compare(a, b) <= 0); }
BIG_PRIMITIVE(greater_or_equal) { return vm_boolean(vm, big_compare(a, b) >= 0); }
BIG_PRIMITIVE(equal) { return vm_boolean(vm, big_compare(a, b) == 0); }
BIG_PRIMITIVE(not_equal) { return vm_boolean(vm, big_compare(a, b) != 0); }
BIG_PRIMITIVE(bit_and) { return big_logic(vm, a, b, BIG_AND); }
BIG_PRIMITIVE(bit_or) { return big_logic(vm, a, b, BIG_OR); }
BIG_PRIMITIVE(bit_xor) { return big_logic(vm, a, b, BIG_XOR); }

BIG_PRIMITIVE(subtract) {
  b->negative = !b->negative;
  return big_add(vm, a, b);
}

BIG_PRIMITIVE(quotient) {
  if (b->size == 0) return primitive_fail(ERROR_GENERIC);
  Oop result = 0;
  return big_divide(vm, a, b, &result, NULL) ? result : 0;
}

BIG_PRIMITIVE(remainder_of) {
  if (b->size == 0) return primitive_fail(ERROR_GENERIC);
  Oop result = 0;
  return big_divide(vm, a, b, NULL, &result) ? result : 0;
}

BIG_PRIMITIVE(divide_exactly) {
  // The image divides again when this fails, which for long operands costs too much.
  if (b->size == 0 || a->size > 2) return primitive_fail(ERROR_GENERIC);
  Oop result = 0;
  Oop rest = 0;
  if (!big_divide(vm, a, b, &result, &rest)) return 0;
  return rest == small_integer_from(0) ? result : primitive_fail(ERROR_GENERIC);
}

static Oop add_to_object(Vm *vm, Oop integer, const Big *addend) {
  Big view;
  big_view(integer, &view);
  return big_add(vm, &view, addend);
}

BIG_PRIMITIVE(divide_floored) {
  if (b->size == 0) return primitive_fail(ERROR_GENERIC);
  Oop result = 0;
  Oop rest = small_integer_from(0);
  if (!big_divide(vm, a, b, &result, a->negative != b->negative ? &rest : NULL)) return 0;
  if (rest == small_integer_from(0)) return result;
  Big minus_one;
  big_view(small_integer_from(-1), &minus_one);
  return add_to_object(vm, result, &minus_one);
}

BIG_PRIMITIVE(modulo) {
  if (b->size == 0) return primitive_fail(ERROR_GENERIC);
  Oop rest = 0;
  if (!big_divide(vm, a, b, NULL, &rest)) return 0;
  bool is_floored = a->negative == b->negative || rest == small_integer_from(0);
  return is_floored ? rest : add_to_object(vm, rest, b);
}

// ---- On magnitudes: the sign is the receiver's, or an argument ----

BIG_PRIMITIVE(digit_add) {
  b->negative = a->negative;
  return big_add(vm, a, b);
}

BIG_PRIMITIVE(digit_subtract) {
  b->negative = !a->negative;
  return big_add(vm, a, b);
}

BIG_PRIMITIVE(digit_compare) { return small_integer_from(big_compare_magnitudes(a, b)); }

BIG_PRIMITIVE(digit_multiply) {
  if (!support_to_boolean(vm, args[2], &a->negative)) return primitive_fail(ERROR_BAD_ARGUMENT);
  b->negative = false;
  return big_multiply(vm, a, b);
}

// Answers the quotient and the remainder, which has the receiver's sign.
BIG_PRIMITIVE(digit_divide) {
  bool negative = false;
  if (!support_to_boolean(vm, args[2], &negative)) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (b->size == 0) return primitive_fail(ERROR_GENERIC);
  b->negative = a->negative != negative;
  Oop results[2];
  return big_divide(vm, a, b, &results[0], &results[1]) ? support_new_array(vm, results, 2) : 0;
}

PRIMITIVE(shift_magnitude) {
  Big a;
  if (!big_view(args[0], &a) || !oop_is_small_integer(args[1]))
    return primitive_fail(ERROR_GENERIC);
  return support_or_no_memory(big_shift_magnitude(vm, &a, small_integer_value(args[1])));
}

PRIMITIVE(any_bit_between) {
  Big a;
  int64_t first = 0;
  int64_t last = 0;
  if (!big_view(args[0], &a) || !support_to_range(args[1], 1, SMALL_INTEGER_MAX, &first) ||
      !support_to_range(args[2], 1, SMALL_INTEGER_MAX, &last)) {
    return primitive_fail(ERROR_GENERIC);
  }
  int64_t bit_count = a.size == 0 ? 0 : (int64_t)mpn_sizeinbase(a.limbs, a.size, 2);
  // The scan needs a set bit to stop at.
  return vm_boolean(
      vm, first <= bit_count && (int64_t)mpn_scan1(a.limbs, (mp_bitcnt_t)first - 1) < last);
}

PRIMITIVE(normalize) {
  Big a;
  if (!support_is_large_integer(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  big_view(args[0], &a);
  bool is_small =
      a.size == 0 || (a.size == 1 && a.limbs[0] <= (uint64_t)SMALL_INTEGER_MAX + a.negative);
  if (!is_small && big_byte_count(&a) == object_byte_count(args[0])) return args[0];
  return support_or_no_memory(big_to_object(vm, &a));
}

PRIMITIVE(montgomery_digit_bits) { return small_integer_from(GMP_NUMB_BITS); }

BIG_PRIMITIVE(montgomery_product) {
  Big modulus;
  uint64_t inverse = 0;
  if (!big_view(args[2], &modulus) || !support_to_uint64(args[3], &inverse) ||
      a->size > modulus.size || b->size > modulus.size) {
    return primitive_fail(ERROR_GENERIC);
  }
  return big_montgomery_product(vm, a, b, &modulus, inverse);
}

NUMBERED_PRIMITIVES({20, remainder_of, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {21, add, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {22, subtract, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {23, less, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
                    {24, greater, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
                    {25, less_or_equal, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
                    {26, greater_or_equal, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
                    {27, equal, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
                    {28, not_equal, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
                    {29, multiply, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {30, divide_exactly, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {31, modulo, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {32, divide_floored, 1, 1, MAY_READ | MAY_ALLOCATE},
                    {33, quotient, 1, 1, MAY_READ | MAY_ALLOCATE})

NAMED_PRIMITIVES("LargeIntegers",
                 {"primAnyBitFromTo", any_bit_between, 2, 2, MAY_READ | ANSWERS_BOOLEAN},
                 {"primDigitAdd", digit_add, 1, 1, MAY_READ | MAY_ALLOCATE},
                 {"primDigitBitAnd", bit_and, 1, 1, MAY_READ | MAY_ALLOCATE},
                 {"primDigitBitOr", bit_or, 1, 1, MAY_READ | MAY_ALLOCATE},
                 {"primDigitBitShiftMagnitude", shift_magnitude, 1, 1, MAY_READ | MAY_ALLOCATE},
                 {"primDigitBitXor", bit_xor, 1, 1, MAY_READ | MAY_ALLOCATE},
                 {"primDigitCompare", digit_compare, 1, 1, MAY_READ | ANSWERS_SMALL_INTEGER},
                 {"primDigitDivNegative", digit_divide, 2, 2, MAY_READ | MAY_ALLOCATE},
                 {"primDigitMultiplyNegative", digit_multiply, 2, 2, MAY_READ | MAY_ALLOCATE},
                 {"primDigitSubtract", digit_subtract, 1, 1, MAY_READ | MAY_ALLOCATE},
                 {"primMontgomeryDigitLength", montgomery_digit_bits, 0, 0, ANSWERS_SMALL_INTEGER},
                 {"primMontgomeryTimesModulo", montgomery_product, 3, 3, MAY_READ | MAY_ALLOCATE},
                 {"primNormalizeNegative", normalize, 0, 0, MAY_READ | MAY_ALLOCATE},
                 {"primNormalizePositive", normalize, 0, 0, MAY_READ | MAY_ALLOCATE})
