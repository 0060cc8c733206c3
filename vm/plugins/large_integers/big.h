// Integer arithmetic of any size on GMP. A large integer's bytes are already GMP's limbs, so
// operands are read in place.
//
// Operations answer a normalised integer, or 0 for lack of memory.
#ifndef VM_PLUGINS_LARGE_INTEGERS_BIG_H_
#define VM_PLUGINS_LARGE_INTEGERS_BIG_H_

#include <gmp.h>

#include "vm/primitives/support.h"

// A view of an integer object. It may point into itself, so it is never copied.
typedef struct Big {
  const mp_limb_t *limbs;
  mp_size_t size;  // The last limb is not zero; zero has none.
  bool negative;
  mp_limb_t only_limb;
} Big;

typedef enum BigLogic { BIG_AND, BIG_OR, BIG_XOR } BigLogic;

// False unless `oop` is an integer; for the first, a large one.
bool big_view_large(Oop oop, Big *big);
static inline bool big_view(Oop oop, Big *big) {
  if (oop_is_small_integer(oop)) {
    int64_t value = small_integer_value(oop);
    big->only_limb = (mp_limb_t)(value < 0 ? -value : value);
    big->limbs = &big->only_limb;
    big->size = value != 0;
    big->negative = value < 0;
    return true;
  }
  return big_view_large(oop, big);
}
size_t big_byte_count(const Big *big);
Oop big_to_object(Vm *vm, const Big *big);

// -1, 0 or 1.
int big_compare_magnitudes(const Big *a, const Big *b);
int big_compare(const Big *a, const Big *b);

Oop big_add(Vm *vm, const Big *a, const Big *b);
Oop big_multiply(Vm *vm, const Big *a, const Big *b);

// Rounds towards zero; `b` is not zero. Either result may be NULL. False for lack of memory.
bool big_divide(Vm *vm, const Big *a, const Big *b, Oop *quotient, Oop *remainder);

// Left for a positive count; the sign stays.
Oop big_shift_magnitude(Vm *vm, const Big *a, int64_t count);

// As in two's complement.
Oop big_logic(Vm *vm, const Big *a, const Big *b, BigLogic operation);

// a * b / 2^(64 * m->size) modulo m, where neither factor has more limbs than m, and `inverse`
// times m is -1 modulo 2^64.
Oop big_montgomery_product(Vm *vm, const Big *a, const Big *b, const Big *m, mp_limb_t inverse);

#endif  // VM_PLUGINS_LARGE_INTEGERS_BIG_H_
