// Float arithmetic. Boxed and immediate floats share their primitives.
#include <math.h>

#include "vm/primitives/support.h"
#include "vm/runtime/sends/arithmetic.h"

// Wider integers fail, so that the image can compare them exactly.
static inline bool to_operand(Oop oop, double *value) {
  if (!oop_is_small_integer(oop)) return support_to_double(oop, value);
  int64_t integer = small_integer_value(oop);
  *value = (double)integer;
  return integer >= -ARITHMETIC_EXACT_LIMIT && integer <= ARITHMETIC_EXACT_LIMIT;
}

#define BINARY_PRIMITIVE(name, operation)                                                         \
  PRIMITIVE(name) {                                                                               \
    double a = 0;                                                                                 \
    double b = 0;                                                                                 \
    Oop result = to_operand(args[argument_count - 1], &a) && to_operand(args[argument_count], &b) \
                     ? arithmetic_on_floats(vm, operation, a, b)                                  \
                     : 0;                                                                         \
    if (result != 0) return result;                                                               \
    return primitive_fail(operator_compares(operation) ? ERROR_GENERIC : ERROR_BAD_ARGUMENT);     \
  }

BINARY_PRIMITIVE(add, OPERATOR_ADD)
BINARY_PRIMITIVE(subtract, OPERATOR_SUBTRACT)
BINARY_PRIMITIVE(multiply, OPERATOR_MULTIPLY)
BINARY_PRIMITIVE(divide, OPERATOR_DIVIDE)
BINARY_PRIMITIVE(less, OPERATOR_LESS)
BINARY_PRIMITIVE(greater, OPERATOR_GREATER)
BINARY_PRIMITIVE(less_or_equal, OPERATOR_LESS_OR_EQUAL)
BINARY_PRIMITIVE(greater_or_equal, OPERATOR_GREATER_OR_EQUAL)
BINARY_PRIMITIVE(equal, OPERATOR_EQUAL)
BINARY_PRIMITIVE(not_equal, OPERATOR_NOT_EQUAL)

#define UNARY_PRIMITIVE(name, result)                                                       \
  PRIMITIVE(name) {                                                                         \
    double x = 0;                                                                           \
    if (!support_to_double(args[argument_count], &x)) return primitive_fail(ERROR_GENERIC); \
    return result;                                                                          \
  }

static Oop truncate_to_small_integer(double x) {
  // SMALL_INTEGER_MAX would round up to the first value that does not fit.
  const double limit = -(double)SMALL_INTEGER_MIN;
  return x >= -limit && x < limit ? small_integer_from((int64_t)x) : primitive_fail(ERROR_GENERIC);
}

static double fraction_of(double x) {
  double whole = 0;
  return modf(x, &whole);
}

// -1 for zeros, infinities and NaN.
static int exponent_of(double x) { return isfinite(x) && x != 0 ? ilogb(x) : -1; }

UNARY_PRIMITIVE(truncated, truncate_to_small_integer(x))
UNARY_PRIMITIVE(fraction_part, support_from_double(vm, fraction_of(x)))
UNARY_PRIMITIVE(exponent, small_integer_from(exponent_of(x)))
UNARY_PRIMITIVE(square_root,
                x >= 0 ? support_from_double(vm, sqrt(x)) : primitive_fail(ERROR_GENERIC))
UNARY_PRIMITIVE(sine, support_from_double(vm, sin(x)))
UNARY_PRIMITIVE(arc_tangent, support_from_double(vm, atan(x)))
UNARY_PRIMITIVE(logarithm, support_from_double(vm, log(x)))
UNARY_PRIMITIVE(exponential, support_from_double(vm, exp(x)))

PRIMITIVE(times_two_power) {
  // Takes any double to zero or to infinity.
  enum { WIDEST_SCALE = 4096 };
  double x = 0;
  if (!support_to_double(args[argument_count - 1], &x)) return primitive_fail(ERROR_BAD_RECEIVER);
  if (!oop_is_small_integer(args[argument_count])) return primitive_fail(ERROR_BAD_ARGUMENT);
  int64_t power = small_integer_value(args[argument_count]);
  if (power > WIDEST_SCALE) power = WIDEST_SCALE;
  if (power < -WIDEST_SCALE) power = -WIDEST_SCALE;
  return support_from_double(vm, ldexp(x, (int)power));
}

PRIMITIVE(integer_as_float) {
  Oop integer = args[argument_count];
  if (!oop_is_small_integer(integer)) return primitive_fail(ERROR_GENERIC);
  return support_from_double(vm, (double)small_integer_value(integer));
}

// Half 1 is the high one.
static PrimitiveError find_half(Oop index, uint32_t *shift) {
  int64_t half = 0;
  if (!support_to_range(index, 1, 2, &half)) {
    return oop_is_small_integer(index) ? ERROR_BAD_INDEX : ERROR_BAD_ARGUMENT;
  }
  *shift = half == 1 ? 32 : 0;
  return NO_ERROR;
}

PRIMITIVE(half_at) {
  double x = 0;
  if (!support_to_double(args[argument_count - 1], &x)) return primitive_fail(ERROR_BAD_RECEIVER);
  uint32_t shift = 0;
  PrimitiveError error = find_half(args[argument_count], &shift);
  if (error != NO_ERROR) return primitive_fail(error);
  return small_integer_from((uint32_t)(double_to_bits(x) >> shift));
}

PRIMITIVE(half_at_put) {
  Oop box = args[argument_count - 2];
  int64_t half = 0;
  double x = 0;
  if (!support_to_range(args[argument_count], 0, UINT32_MAX, &half)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (oop_is_immediate(box) || !support_to_double(box, &x)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  if (object_is_immutable(box)) return primitive_fail(ERROR_NO_MODIFICATION);
  uint32_t shift = 0;
  PrimitiveError error = find_half(args[argument_count - 1], &shift);
  if (error != NO_ERROR) return primitive_fail(error);
  primitive_prepare_write(vm, box, -1);
  uint64_t other_half = object_slot(box, 0) & ~((uint64_t)UINT32_MAX << shift);
  object_init_slot(box, 0, other_half | (uint64_t)half << shift);
  return args[argument_count];
}

#define FUNCTION (MAY_READ | MAY_ALLOCATE)
#define OPERATOR (MAY_READ | MAY_ALLOCATE | FAILS_OFTEN)
#define COMPARISON (MAY_READ | FAILS_OFTEN)

// clang-format off
#define FLOAT_PRIMITIVES(base) \
  {base + 1, add, 1, 2, OPERATOR, "float", OPERATOR_ADD}, \
  {base + 2, subtract, 1, 2, OPERATOR, "float", OPERATOR_SUBTRACT}, \
  {base + 3, less, 1, 2, COMPARISON, "float", OPERATOR_LESS}, \
  {base + 4, greater, 1, 2, COMPARISON, "float", OPERATOR_GREATER}, \
  {base + 5, less_or_equal, 1, 2, COMPARISON, "float", OPERATOR_LESS_OR_EQUAL}, \
  {base + 6, greater_or_equal, 1, 2, COMPARISON, "float", OPERATOR_GREATER_OR_EQUAL}, \
  {base + 7, equal, 1, 2, COMPARISON, "float", OPERATOR_EQUAL}, \
  {base + 8, not_equal, 1, 2, COMPARISON, "float", OPERATOR_NOT_EQUAL}, \
  {base + 9, multiply, 1, 2, OPERATOR, "float", OPERATOR_MULTIPLY}, \
  {base + 10, divide, 1, 2, OPERATOR, "float", OPERATOR_DIVIDE}, \
  {base + 11, truncated, 0, 1, MAY_READ | FAILS_OFTEN, "truncated"}, \
  {base + 12, fraction_part, 0, 1, FUNCTION}, \
  {base + 13, exponent, 0, 1, MAY_READ | ANSWERS_SMALL_INTEGER}, \
  {base + 14, times_two_power, 1, 2, FUNCTION}, \
  {base + 15, square_root, 0, 1, FUNCTION | FAILS_OFTEN, "square_root"}, \
  {base + 16, sine, 0, 1, FUNCTION, "sine"}, \
  {base + 17, arc_tangent, 0, 1, FUNCTION, "arc_tangent"}, \
  {base + 18, logarithm, 0, 1, FUNCTION, "logarithm"}, \
  {base + 19, exponential, 0, 1, FUNCTION, "exponential"}
// clang-format on

NUMBERED_PRIMITIVES({38, half_at, 1, 2, MAY_READ | ANSWERS_SMALL_INTEGER},
                    {39, half_at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS},
                    {40, integer_as_float, 0, 1, NO_EFFECTS, "as_float"}, FLOAT_PRIMITIVES(40),
                    FLOAT_PRIMITIVES(540))
