// The arithmetic that special selectors do without a send. Each answers 0 where a send is needed.
// The integer ones take two SmallIntegers, tagged.
#ifndef VM_INTERPRETER_ARITHMETIC_H_
#define VM_INTERPRETER_ARITHMETIC_H_

#include "vm/runtime/vm.h"

static inline Oop arithmetic_add(Oop left, Oop right) {
  int64_t sum;
  return __builtin_add_overflow((int64_t)left, (int64_t)right - 1, &sum) ? 0 : (Oop)sum;
}

static inline Oop arithmetic_subtract(Oop left, Oop right) {
  int64_t difference;
  return __builtin_sub_overflow((int64_t)left, (int64_t)right - 1, &difference) ? 0
                                                                                : (Oop)difference;
}

static inline Oop arithmetic_multiply(Oop left, Oop right) {
  int64_t product;
  return __builtin_mul_overflow(small_integer_value(left), (int64_t)right - 1, &product)
             ? 0
             : (Oop)product + 1;
}

static inline Oop arithmetic_checked(int64_t value) {
  return small_integer_fits(value) ? small_integer_from(value) : 0;
}

static inline Oop arithmetic_divide(Oop left, Oop right) {
  const int64_t dividend = small_integer_value(left);
  const int64_t divisor = small_integer_value(right);
  return divisor == 0 || dividend % divisor != 0 ? 0 : arithmetic_checked(dividend / divisor);
}

static inline Oop arithmetic_modulo(Oop left, Oop right) {
  const int64_t divisor = small_integer_value(right);
  if (divisor == 0) return 0;
  const int64_t remainder = small_integer_value(left) % divisor;
  return small_integer_from(remainder != 0 && (remainder ^ divisor) < 0 ? remainder + divisor
                                                                        : remainder);
}

static inline Oop arithmetic_floor_divide(Oop left, Oop right) {
  const int64_t dividend = small_integer_value(left);
  const int64_t divisor = small_integer_value(right);
  if (divisor == 0) return 0;
  const bool rounds_up = dividend % divisor != 0 && (dividend ^ divisor) < 0;
  return arithmetic_checked(dividend / divisor - rounds_up);
}

static inline Oop arithmetic_shift(Oop left, Oop right) {
  const int64_t count = small_integer_value(right);
  if (count <= 0)
    return small_integer_from(small_integer_value(left) >> (count < -63 ? 63 : -count));
  if (count > 63) return 0;
  const int64_t shifted = (int64_t)((left - 1) << count);
  return shifted >> count == (int64_t)left - 1 ? (Oop)shifted + 1 : 0;
}

static inline Oop arithmetic_and(Oop left, Oop right) { return left & right; }
static inline Oop arithmetic_or(Oop left, Oop right) { return left | right; }

// Takes two immediate floats.
static inline Oop arithmetic_on_floats(Vm *vm, uint32_t selector, Oop left, Oop right) {
  const double a = small_float_value(left);
  const double b = small_float_value(right);
  switch (selector) {
    case SELECTOR_ADD:
      return heap_new_float(&vm->heap, a + b);
    case SELECTOR_SUBTRACT:
      return heap_new_float(&vm->heap, a - b);
    case SELECTOR_MULTIPLY:
      return heap_new_float(&vm->heap, a * b);
    case SELECTOR_DIVIDE:
      return b == 0 ? 0 : heap_new_float(&vm->heap, a / b);
    case SELECTOR_LESS:
      return vm_boolean(vm, a < b);
    case SELECTOR_GREATER:
      return vm_boolean(vm, a > b);
    case SELECTOR_LESS_OR_EQUAL:
      return vm_boolean(vm, a <= b);
    case SELECTOR_GREATER_OR_EQUAL:
      return vm_boolean(vm, a >= b);
    case SELECTOR_EQUAL:
      return vm_boolean(vm, a == b);
    case SELECTOR_NOT_EQUAL:
      return vm_boolean(vm, a != b);
    default:
      return 0;
  }
}

#endif  // VM_INTERPRETER_ARITHMETIC_H_
