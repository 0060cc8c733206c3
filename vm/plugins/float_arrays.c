// FloatArrayPlugin: arrays of 32-bit floats. Arithmetic is done in double precision and rounded
// once, as the image's own code would.
#include "vm/primitives/singles.h"

typedef struct Floats {
  float *data;
  size_t count;
} Floats;

static bool to_floats(Oop oop, Floats *floats) {
  if (!oop_is_bits(oop) || format_element_shift(object_format(oop)) != 2) return false;
  *floats = (Floats){(float *)object_bytes(oop), object_element_count(oop)};
  return true;
}

static bool to_equal_lengths(const Oop *args, Floats *a, Floats *b) {
  return to_floats(args[0], a) && to_floats(args[1], b) && a->count == b->count;
}

static float *find_element(const Oop *args) {
  Floats floats;
  int64_t index = 0;
  return to_floats(args[0], &floats) && support_to_range(args[1], 1, (int64_t)floats.count, &index)
             ? floats.data + index - 1
             : NULL;
}

PRIMITIVE(at) {
  const float *element = find_element(args);
  return element != NULL ? support_from_double(vm, single_to_double(*element))
                         : primitive_fail(ERROR_GENERIC);
}

PRIMITIVE(at_put) {
  float *element = find_element(args);
  double value = 0;
  if (element == NULL || !support_number_to_double(args[2], &value)) {
    return primitive_fail(ERROR_GENERIC);
  }
  if (!primitive_prepare_write(vm, args[0], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  *element = single_from_double(value);
  return args[2];
}

static bool holds_zero(Floats floats) {
  for (size_t i = 0; i < floats.count; i++) {
    if (floats.data[i] == 0) return true;
  }
  return false;
}

// Declares name_array and name_scalar, which change the receiver.
#define ARITHMETIC_PRIMITIVES(name, operator, refuses_zero)                                       \
  PRIMITIVE(name##_array) {                                                                       \
    Floats a;                                                                                     \
    Floats b;                                                                                     \
    if (!to_equal_lengths(args, &a, &b) || (refuses_zero && holds_zero(b))) {                     \
      return primitive_fail(ERROR_GENERIC);                                                       \
    }                                                                                             \
    if (!primitive_prepare_write(vm, args[0], -1)) return primitive_fail(ERROR_NO_MODIFICATION);  \
    for (size_t i = 0; i < a.count; i++) a.data[i] = a.data[i] operator b.data[i];                \
    return args[0];                                                                               \
  }                                                                                               \
  PRIMITIVE(name##_scalar) {                                                                      \
    Floats a;                                                                                     \
    double b = 0;                                                                                 \
    if (!to_floats(args[0], &a) || !support_to_double(args[1], &b) || (refuses_zero && b == 0)) { \
      return primitive_fail(ERROR_GENERIC);                                                       \
    }                                                                                             \
    if (!primitive_prepare_write(vm, args[0], -1)) return primitive_fail(ERROR_NO_MODIFICATION);  \
    for (size_t i = 0; i < a.count; i++) a.data[i] = (float)(a.data[i] operator b);               \
    return args[0];                                                                               \
  }

ARITHMETIC_PRIMITIVES(add, +, false)
ARITHMETIC_PRIMITIVES(subtract, -, false)
ARITHMETIC_PRIMITIVES(multiply, *, false)
ARITHMETIC_PRIMITIVES(divide, /, true)

PRIMITIVE(dot_product) {
  Floats a;
  Floats b;
  if (!to_equal_lengths(args, &a, &b)) return primitive_fail(ERROR_GENERIC);
  double total = 0;
  for (size_t i = 0; i < a.count; i++) total += (double)a.data[i] * b.data[i];
  return support_from_double(vm, total);
}

PRIMITIVE(sum) {
  Floats a;
  if (!to_floats(args[0], &a)) return primitive_fail(ERROR_GENERIC);
  double total = 0;
  for (size_t i = 0; i < a.count; i++) total += a.data[i];
  return support_from_double(vm, total);
}

PRIMITIVE(equal) {
  Floats a;
  Floats b;
  if (!to_floats(args[0], &a) || !to_floats(args[1], &b)) return primitive_fail(ERROR_GENERIC);
  bool same = a.count == b.count;
  for (size_t i = 0; same && i < a.count; i++) same = a.data[i] == b.data[i];
  return vm_boolean(vm, same);
}

// The sum of the bit patterns, in 29 bits.
PRIMITIVE(hash) {
  Floats a;
  if (!to_floats(args[0], &a)) return primitive_fail(ERROR_GENERIC);
  uint32_t total = 0;
  for (size_t i = 0; i < a.count; i++) total += ((const uint32_t *)a.data)[i];
  return small_integer_from(total & 0x1FFFFFFF);
}

NAMED_PRIMITIVES(
    "FloatArrayPlugin",
    {"primitiveAddFloatArray", add_array, 1, 1, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveAddScalar", add_scalar, 1, 1, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveAt", at, 1, 1, MAY_READ | MAY_ALLOCATE, "word_at", SCALAR(SCALAR_FLOAT, 4)},
    {"primitiveAtPut", at_put, 2, 2, MAY_READ | MAY_WRITE_ELEMENTS, "word_at_put",
     SCALAR(SCALAR_FLOAT, 4)},
    {"primitiveDivFloatArray", divide_array, 1, 1, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveDivScalar", divide_scalar, 1, 1, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveDotProduct", dot_product, 1, 1, MAY_READ | MAY_ALLOCATE},
    {"primitiveEqual", equal, 1, 1, MAY_READ | ANSWERS_BOOLEAN},
    {"primitiveHashArray", hash, 0, 0, MAY_READ | ANSWERS_SMALL_INTEGER},
    {"primitiveMulFloatArray", multiply_array, 1, 1,
     MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveMulScalar", multiply_scalar, 1, 1, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveSubFloatArray", subtract_array, 1, 1,
     MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveSubScalar", subtract_scalar, 1, 1, MAY_READ | MAY_WRITE_ELEMENTS | ANSWERS_SUBJECT},
    {"primitiveSum", sum, 0, 0, MAY_READ | MAY_ALLOCATE})
