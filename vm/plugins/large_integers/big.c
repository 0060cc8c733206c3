#include "vm/plugins/large_integers/big.h"

#include <stdlib.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb must be a slot");

enum {
  LIMB_BYTES = sizeof(mp_limb_t),
  LOCAL_LIMBS = 512,
  // From this size on, GMP's own temporaries are worth a check.
  HUGE_LIMBS = 1 << 15,
  // They stay below this multiple of the result's size.
  GMP_TEMPORARY_FACTOR = 8,
};

// ---- Working memory ----
// A result is computed here, since its size is known only afterwards.

typedef struct Scratch {
  mp_limb_t *limbs;
  mp_limb_t local[LOCAL_LIMBS];
} Scratch;

// GMP aborts when it cannot allocate, so see first that `factor` times as much can be had.
OUT_OF_LINE bool can_afford(Vm *vm, size_t limbs, size_t factor) {
  if (limbs < HUGE_LIMBS) return true;
  if (limbs > heap_available_bytes(&vm->heap) / LIMB_BYTES / factor) return false;
  void *volatile trial = malloc(limbs * LIMB_BYTES * factor);
  bool succeeded = trial != NULL;
  free(trial);
  return succeeded;
}

ALWAYS_INLINE mp_limb_t *scratch_begin(Vm *vm, Scratch *scratch, size_t limbs, size_t factor) {
  if (limbs <= LOCAL_LIMBS) {
    scratch->limbs = scratch->local;
  } else {
    scratch->limbs = can_afford(vm, limbs, factor) ? malloc(limbs * LIMB_BYTES) : NULL;
  }
  return scratch->limbs;
}

static void scratch_end(Scratch *scratch) {
  if (scratch->limbs != scratch->local) free(scratch->limbs);
}

// ---- Objects ----

static mp_size_t significant(const mp_limb_t *limbs, mp_size_t size) {
  while (size > 0 && limbs[size - 1] == 0) size--;
  return size;
}

static size_t byte_count(const mp_limb_t *limbs, mp_size_t size) {
  return size == 0 ? 0 : (size_t)size * LIMB_BYTES - (size_t)__builtin_clzl(limbs[size - 1]) / 8;
}

bool big_view_large(Oop oop, Big *big) {
  if (!support_is_large_integer(oop)) return false;
  mp_limb_t *limbs = (mp_limb_t *)object_slots(oop);
  mp_size_t size = (mp_size_t)object_slot_count(oop);
  // The format does not promise that the unused bytes are zero.
  mp_limb_t used_bits = GMP_NUMB_MAX >> (8 * format_unused_elements(object_format(oop)));
  if (size > 0 && limbs[size - 1] > used_bits) limbs[size - 1] &= used_bits;
  big->limbs = limbs;
  big->size = significant(limbs, size);
  big->negative = big->size > 0 && object_class_index(oop) == CLASS_INDEX_LARGE_NEGATIVE_INTEGER;
  return true;
}

size_t big_byte_count(const Big *big) { return byte_count(big->limbs, big->size); }

static Oop new_integer(Vm *vm, const mp_limb_t *limbs, mp_size_t size, bool negative) {
  size = significant(limbs, size);
  if (size <= 1) return support_from_magnitude(vm, size == 0 ? 0 : limbs[0], negative);
  uint32_t format = FORMAT_BYTES + (uint32_t)(-byte_count(limbs, size) % LIMB_BYTES);
  const uint32_t class_index =
      negative ? CLASS_INDEX_LARGE_NEGATIVE_INTEGER : CLASS_INDEX_LARGE_POSITIVE_INTEGER;
  const Oop result =
      heap_eden_has_room(&vm->heap, (size_t)size)
          ? heap_allocate_small(&vm->heap, class_index, format, (size_t)size)
          : heap_try_allocate(&vm->heap, class_index, format, (size_t)size, HEAP_ANYWHERE);
  if (result != 0) memcpy(object_slots(result), limbs, (size_t)size * LIMB_BYTES);
  return result;
}

Oop big_to_object(Vm *vm, const Big *big) {
  return new_integer(vm, big->limbs, big->size, big->negative);
}

static Oop scratch_finish(Vm *vm, Scratch *scratch, mp_size_t size, bool negative) {
  Oop result = new_integer(vm, scratch->limbs, size, negative);
  scratch_end(scratch);
  return result;
}

// ---- Arithmetic ----

int big_compare_magnitudes(const Big *a, const Big *b) {
  if (a->size != b->size) return a->size < b->size ? -1 : 1;
  int order = mpn_cmp(a->limbs, b->limbs, a->size);
  return (order > 0) - (order < 0);
}

int big_compare(const Big *a, const Big *b) {
  if (a->negative != b->negative) return a->negative ? -1 : 1;
  return a->negative ? big_compare_magnitudes(b, a) : big_compare_magnitudes(a, b);
}

Oop big_add(Vm *vm, const Big *a, const Big *b) {
  bool a_is_larger = big_compare_magnitudes(a, b) >= 0;
  const Big *larger = a_is_larger ? a : b;
  const Big *smaller = a_is_larger ? b : a;
  if (smaller->size == 0) return big_to_object(vm, larger);
  Scratch scratch;
  mp_limb_t *sum = scratch_begin(vm, &scratch, (size_t)larger->size + 1, 2);
  if (sum == NULL) return 0;
  sum[larger->size] =
      a->negative == b->negative
          ? mpn_add(sum, larger->limbs, larger->size, smaller->limbs, smaller->size)
          : mpn_sub(sum, larger->limbs, larger->size, smaller->limbs, smaller->size);
  return scratch_finish(vm, &scratch, larger->size + 1, larger->negative);
}

// Writes a->size + b->size limbs. Neither factor is zero.
ALWAYS_INLINE void multiply_limbs(mp_limb_t *product, const Big *a, const Big *b) {
  const Big *longer = a->size >= b->size ? a : b;
  const Big *shorter = a->size >= b->size ? b : a;
  if (shorter->size == 1) {
    product[longer->size] = mpn_mul_1(product, longer->limbs, longer->size, shorter->limbs[0]);
  } else if (a->limbs == b->limbs) {
    mpn_sqr(product, a->limbs, a->size);
  } else {
    mpn_mul(product, longer->limbs, longer->size, shorter->limbs, shorter->size);
  }
}

Oop big_multiply(Vm *vm, const Big *a, const Big *b) {
  if (a->size == 0 || b->size == 0) return small_integer_from(0);
  Scratch scratch;
  mp_size_t size = a->size + b->size;
  size_t factor = a->size == 1 || b->size == 1 ? 2 : GMP_TEMPORARY_FACTOR;
  if (scratch_begin(vm, &scratch, (size_t)size, factor) == NULL) return 0;
  multiply_limbs(scratch.limbs, a, b);
  return scratch_finish(vm, &scratch, size, a->negative != b->negative);
}

bool big_divide(Vm *vm, const Big *a, const Big *b, Oop *quotient, Oop *remainder) {
  if (a->size < b->size) {
    if (quotient != NULL) *quotient = small_integer_from(0);
    return remainder == NULL || (*remainder = big_to_object(vm, a)) != 0;
  }
  if (quotient == NULL && b->size == 1) {
    *remainder = support_from_magnitude(vm, mpn_mod_1(a->limbs, a->size, b->limbs[0]), a->negative);
    return true;
  }
  Scratch scratch;
  mp_limb_t *rest = scratch_begin(vm, &scratch, (size_t)a->size + 1, GMP_TEMPORARY_FACTOR);
  if (rest == NULL) return false;
  mp_limb_t *whole = rest + b->size;
  mpn_tdiv_qr(whole, rest, 0, a->limbs, a->size, b->limbs, b->size);
  if (quotient != NULL) {
    *quotient = new_integer(vm, whole, a->size - b->size + 1, a->negative != b->negative);
  }
  if (remainder != NULL) *remainder = new_integer(vm, rest, b->size, a->negative);
  scratch_end(&scratch);
  return (quotient == NULL || *quotient != 0) && (remainder == NULL || *remainder != 0);
}

Oop big_montgomery_product(Vm *vm, const Big *a, const Big *b, const Big *m, mp_limb_t inverse) {
  if (a->size == 0 || b->size == 0) return small_integer_from(0);
  mp_size_t size = m->size;
  Scratch scratch;
  mp_limb_t *low = scratch_begin(vm, &scratch, 2 * (size_t)size + 1, GMP_TEMPORARY_FACTOR);
  if (low == NULL) return 0;
  mp_limb_t *high = low + size;
  mpn_zero(low, 2 * size + 1);
  multiply_limbs(low, a, b);
  // Each step clears a limb, which then keeps the carry that belongs `size` limbs higher.
  for (mp_size_t i = 0; i < size; i++) {
    low[i] = mpn_addmul_1(low + i, m->limbs, size, low[i] * inverse);
  }
  if (mpn_add_n(low, low, high, size) != 0 || mpn_cmp(low, m->limbs, size) >= 0) {
    mpn_sub_n(low, low, m->limbs, size);
  }
  return scratch_finish(vm, &scratch, size, false);
}

// ---- Bits ----

Oop big_shift_magnitude(Vm *vm, const Big *a, int64_t count) {
  uint64_t distance = count < 0 ? -(uint64_t)count : (uint64_t)count;
  mp_size_t whole_limbs = (mp_size_t)(distance / GMP_NUMB_BITS);
  unsigned bits = (unsigned)(distance % GMP_NUMB_BITS);
  mp_size_t size = count < 0 ? a->size - whole_limbs : a->size + whole_limbs + 1;
  if (a->size == 0 || size <= 0) return small_integer_from(0);
  Scratch scratch;
  mp_limb_t *result = scratch_begin(vm, &scratch, (size_t)size, 2);
  if (result == NULL) return 0;
  if (count < 0) {
    if (bits == 0) {
      mpn_copyi(result, a->limbs + whole_limbs, size);
    } else {
      mpn_rshift(result, a->limbs + whole_limbs, size, bits);
    }
  } else {
    memset(result, 0, (size_t)whole_limbs * LIMB_BYTES);
    if (bits == 0) mpn_copyi(result + whole_limbs, a->limbs, a->size);
    result[size - 1] = bits == 0 ? 0 : mpn_lshift(result + whole_limbs, a->limbs, a->size, bits);
  }
  return scratch_finish(vm, &scratch, size, a->negative);
}

// The low `size` limbs of the two's complement.
static void spell_out(mp_limb_t *limbs, mp_size_t size, const Big *big) {
  for (mp_size_t i = 0; i < size; i++) limbs[i] = i < big->size ? big->limbs[i] : 0;
  if (big->negative) mpn_neg(limbs, limbs, size);
}

static mp_limb_t combine(mp_limb_t a, mp_limb_t b, BigLogic operation) {
  return operation == BIG_AND ? a & b : operation == BIG_OR ? a | b : a ^ b;
}

Oop big_logic(Vm *vm, const Big *a, const Big *b, BigLogic operation) {
  mp_size_t size = a->size > b->size ? a->size : b->size;
  // A mask bounds the work, however long the other operand is.
  if (operation == BIG_AND && !a->negative && a->size < size) size = a->size;
  if (operation == BIG_AND && !b->negative && b->size < size) size = b->size;
  size++;
  Scratch scratch;
  mp_limb_t *result = scratch_begin(vm, &scratch, 2 * (size_t)size, 2);
  if (result == NULL) return 0;
  mp_limb_t *other = result + size;
  spell_out(result, size, a);
  spell_out(other, size, b);
  for (mp_size_t i = 0; i < size; i++) result[i] = combine(result[i], other[i], operation);
  bool negative = combine(a->negative, b->negative, operation) != 0;
  if (negative) mpn_neg(result, result, size);
  return scratch_finish(vm, &scratch, size, negative);
}
