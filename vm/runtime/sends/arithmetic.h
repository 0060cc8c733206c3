// The arithmetic of SmallIntegers and floats, for their primitives and for the interpreter's short
// cuts. Each function answers 0 where it cannot. The integer ones take two SmallIntegers, tagged.
#ifndef VM_RUNTIME_SENDS_ARITHMETIC_H_
#define VM_RUNTIME_SENDS_ARITHMETIC_H_

#include "vm/runtime/sends/primitive_table.h"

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

static inline Oop arithmetic_quotient(Oop left, Oop right) {
  const int64_t divisor = small_integer_value(right);
  return divisor == 0 ? 0 : arithmetic_checked(small_integer_value(left) / divisor);
}

static inline Oop arithmetic_shift(Oop left, Oop right) {
  const int64_t count = small_integer_value(right);
  if (count <= 0)
    return small_integer_from(small_integer_value(left) >> (count < -63 ? 63 : -count));
  if (count > 63) return 0;
  const int64_t shifted = (int64_t)((left - 1) << count);
  return shifted >> count == (int64_t)left - 1 ? (Oop)shifted + 1 : 0;
}

// A constant operator leaves only its own case.
__attribute__((always_inline)) static inline Oop arithmetic_on_integers(const Vm *vm,
                                                                        Operator operation,
                                                                        Oop left, Oop right) {
  switch (operation) {
    case OPERATOR_ADD:
      return arithmetic_add(left, right);
    case OPERATOR_SUBTRACT:
      return arithmetic_subtract(left, right);
    case OPERATOR_LESS:
      return vm_boolean(vm, (int64_t)left < (int64_t)right);
    case OPERATOR_GREATER:
      return vm_boolean(vm, (int64_t)left > (int64_t)right);
    case OPERATOR_LESS_OR_EQUAL:
      return vm_boolean(vm, (int64_t)left <= (int64_t)right);
    case OPERATOR_GREATER_OR_EQUAL:
      return vm_boolean(vm, (int64_t)left >= (int64_t)right);
    case OPERATOR_EQUAL:
      return vm_boolean(vm, left == right);
    case OPERATOR_NOT_EQUAL:
      return vm_boolean(vm, left != right);
    case OPERATOR_MULTIPLY:
      return arithmetic_multiply(left, right);
    case OPERATOR_DIVIDE:
      return arithmetic_divide(left, right);
    case OPERATOR_MODULO:
      return arithmetic_modulo(left, right);
    case OPERATOR_FLOOR_DIVIDE:
      return arithmetic_floor_divide(left, right);
    case OPERATOR_QUOTIENT:
      return arithmetic_quotient(left, right);
    case OPERATOR_BIT_AND:
      return left & right;
    case OPERATOR_BIT_OR:
      return left | right;
    case OPERATOR_BIT_XOR:
      return (left ^ right) | TAG_SMALL_INTEGER;
    case OPERATOR_BIT_SHIFT:
      return arithmetic_shift(left, right);
    default:
      return 0;
  }
}

// Up to here, a double holds every integer exactly. A float's primitives refuse wider ones.
#define ARITHMETIC_EXACT_LIMIT (INT64_C(1) << 53)

__attribute__((always_inline)) static inline Oop arithmetic_on_floats(Vm *vm, Operator operation,
                                                                      double a, double b) {
  switch (operation) {
    case OPERATOR_ADD:
      return heap_new_float(&vm->heap, a + b);
    case OPERATOR_SUBTRACT:
      return heap_new_float(&vm->heap, a - b);
    case OPERATOR_MULTIPLY:
      return heap_new_float(&vm->heap, a * b);
    case OPERATOR_DIVIDE:
      return b == 0 ? 0 : heap_new_float(&vm->heap, a / b);
    case OPERATOR_LESS:
      return vm_boolean(vm, a < b);
    case OPERATOR_GREATER:
      return vm_boolean(vm, a > b);
    case OPERATOR_LESS_OR_EQUAL:
      return vm_boolean(vm, a <= b);
    case OPERATOR_GREATER_OR_EQUAL:
      return vm_boolean(vm, a >= b);
    case OPERATOR_EQUAL:
      return vm_boolean(vm, a == b);
    case OPERATOR_NOT_EQUAL:
      return vm_boolean(vm, a != b);
    default:
      return 0;
  }
}

#endif  // VM_RUNTIME_SENDS_ARITHMETIC_H_
