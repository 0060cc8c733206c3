// Integer primitives against GMP's own signed layer, which the VM does not use.
#include <gmp.h>

#include "tests/unit/primitives/machine.h"
#include "tests/unit/unit.h"

enum { ROUNDS = 1500 };

static Vm *vm;
static uint64_t seed = 1;
static mpz_t a, b, expected;

// Mostly near a boundary of limbs or of SmallInteger, with long runs of equal bits.
static void randomize(mpz_t value) {
  static const unsigned widths[] = {0, 1, 8, 59, 60, 61, 63, 64, 65, 128, 129, 700, 40000};
  unsigned width = widths[machine_random(&seed) % (sizeof widths / sizeof widths[0])];
  mpz_ui_pow_ui(value, 2, width);
  for (uint64_t flips = machine_random(&seed) % 4; flips > 0 && width > 0; flips--) {
    mpz_combit(value, machine_random(&seed) % width);
  }
  mpz_sub_ui(value, value, machine_random(&seed) % 2);
  if (machine_random(&seed) % 2 == 0) mpz_neg(value, value);
}

static Oop large_integer(const mpz_t value, size_t padding) {
  Oop object = heap_new_bits(
      &vm->heap,
      mpz_sgn(value) < 0 ? CLASS_INDEX_LARGE_NEGATIVE_INTEGER : CLASS_INDEX_LARGE_POSITIVE_INTEGER,
      FORMAT_BYTES, mpz_sizeinbase(value, 256) + padding);
  mpz_export(object_bytes(object), NULL, -1, 1, 0, 0, value);
  return object;
}

static Oop integer(const mpz_t value) {
  return mpz_fits_slong_p(value) && small_integer_fits(mpz_get_si(value))
             ? small_integer_from(mpz_get_si(value))
             : large_integer(value, 0);
}

// In normal form, too.
static void assert_expected(Oop actual) {
  Oop wanted = integer(expected);
  assert_true(outcome_is_object(actual));
  assert_int_equal(oop_class_index(actual), oop_class_index(wanted));
  if (oop_is_small_integer(wanted)) {
    assert_int_equal(actual, wanted);
  } else {
    assert_int_equal(object_byte_count(actual), object_byte_count(wanted));
    assert_memory_equal(object_bytes(actual), object_bytes(wanted), object_byte_count(wanted));
  }
}

static bool next_round(int *round) {
  heap_collect_if_requested(&vm->heap);
  randomize(a);
  randomize(b);
  return (*round)++ < ROUNDS;
}

static Oop numbered(uint32_t number) {
  return machine_call_numbered(vm, number, (Oop[]){integer(a), integer(b)}, 1);
}

static Oop named(const char *name, Oop first, Oop second, Oop third) {
  uint32_t count = (first != 0) + (second != 0) + (third != 0);
  return machine_call_named(vm, "LargeIntegers", name, (Oop[]){integer(a), first, second, third},
                            count);
}

TEST(arithmetic_agrees_at_every_size_and_sign) {
  static const struct {
    uint32_t number;
    void (*model)(mpz_ptr, mpz_srcptr, mpz_srcptr);
    bool divides;
  } operations[] = {{20, mpz_tdiv_r, true}, {21, mpz_add, false},   {22, mpz_sub, false},
                    {29, mpz_mul, false},   {31, mpz_fdiv_r, true}, {32, mpz_fdiv_q, true},
                    {33, mpz_tdiv_q, true}};
  for (int round = 0; next_round(&round);) {
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
      if (operations[i].divides && mpz_sgn(b) == 0) {
        assert_false(outcome_is_object(numbered(operations[i].number)));
        continue;
      }
      operations[i].model(expected, a, b);
      assert_expected(numbered(operations[i].number));
    }
    int order = mpz_cmp(a, b);
    const bool answers[] = {order<0, order> 0, order <= 0, order >= 0, order == 0, order != 0};
    for (uint32_t i = 0; i < 6; i++) assert_int_equal(numbered(23 + i), vm_boolean(vm, answers[i]));
  }
}

TEST(digit_operations_take_their_sign_from_the_receiver_or_a_flag) {
  for (int round = 0; next_round(&round);) {
    Oop other = integer(b);
    Oop negative = vm_boolean(vm, (mpz_sgn(a) < 0) != (mpz_sgn(b) < 0));
    mpz_mul(expected, a, b);
    assert_expected(named("primDigitMultiplyNegative", other, negative, 0));
    if (mpz_sgn(b) != 0) {
      Oop pair = named("primDigitDivNegative", other, negative, 0);
      mpz_tdiv_q(expected, a, b);
      assert_expected(object_slot(pair, 0));
      mpz_tdiv_r(expected, a, b);
      assert_expected(object_slot(pair, 1));
    }
    mpz_set_si(expected, (mpz_cmpabs(a, b) > 0) - (mpz_cmpabs(a, b) < 0));
    assert_expected(named("primDigitCompare", other, 0, 0));
    mpz_abs(b, b);
    if (mpz_sgn(a) < 0) mpz_neg(b, b);
    mpz_add(expected, a, b);
    assert_expected(named("primDigitAdd", other, 0, 0));
    mpz_sub(expected, a, b);
    assert_expected(named("primDigitSubtract", other, 0, 0));
  }
}

TEST(bits_are_those_of_twos_complement) {
  for (int round = 0; next_round(&round);) {
    mpz_and(expected, a, b);
    assert_expected(named("primDigitBitAnd", integer(b), 0, 0));
    mpz_ior(expected, a, b);
    assert_expected(named("primDigitBitOr", integer(b), 0, 0));
    mpz_xor(expected, a, b);
    assert_expected(named("primDigitBitXor", integer(b), 0, 0));
  }
}

TEST(shifts_and_searches_work_on_the_magnitude) {
  for (int round = 0; next_round(&round);) {
    int64_t distance = (int64_t)(machine_random(&seed) % 200);
    mpz_mul_2exp(expected, a, (mp_bitcnt_t)distance);
    assert_expected(named("primDigitBitShiftMagnitude", small_integer_from(distance), 0, 0));
    mpz_tdiv_q_2exp(expected, a, (mp_bitcnt_t)distance);
    assert_expected(named("primDigitBitShiftMagnitude", small_integer_from(-distance), 0, 0));
    mpz_tdiv_r_2exp(expected, expected, 3);
    assert_int_equal(named("primAnyBitFromTo", small_integer_from(distance + 1),
                           small_integer_from(distance + 3), 0),
                     vm_boolean(vm, mpz_sgn(expected) != 0));
  }
}

TEST(normalizing_drops_leading_zeros) {
  for (int round = 0; next_round(&round);) {
    mpz_set(expected, a);
    Oop padded = large_integer(a, machine_random(&seed) % 10);
    assert_expected(machine_call_named(vm, "LargeIntegers", "primNormalizePositive", &padded, 0));
  }
}

TEST(a_montgomery_product_is_divided_by_the_radix) {
  mpz_t modulus, radix, inverse;
  mpz_inits(modulus, radix, inverse, NULL);
  for (int round = ROUNDS - 200; next_round(&round);) {
    randomize(modulus);
    mpz_abs(modulus, modulus);
    mpz_setbit(modulus, 0);
    mpz_setbit(modulus, 1);
    mpz_mod(a, a, modulus);
    mpz_mod(b, b, modulus);
    mpz_ui_pow_ui(radix, 2, 64);
    mpz_invert(inverse, modulus, radix);
    mpz_sub(inverse, radix, inverse);
    mpz_pow_ui(radix, radix, mpz_size(modulus));
    mpz_invert(expected, radix, modulus);
    mpz_mul(expected, expected, a);
    mpz_mul(expected, expected, b);
    mpz_mod(expected, expected, modulus);
    assert_expected(
        named("primMontgomeryTimesModulo", integer(b), integer(modulus), integer(inverse)));
  }
  mpz_clears(modulus, radix, inverse, NULL);
}

TEST(a_result_beyond_memory_fails) {
  mpz_set_si(a, 1);
  const int64_t distances[] = {INT64_C(1) << 32, INT64_C(1) << 50, SMALL_INTEGER_MAX};
  for (size_t i = 0; i < sizeof distances / sizeof distances[0]; i++) {
    assert_int_equal(named("primDigitBitShiftMagnitude", small_integer_from(distances[i]), 0, 0),
                     primitive_fail(ERROR_NO_OBJECT_MEMORY));
  }
}

int main(void) {
  vm = machine_create();
  mpz_inits(a, b, expected, NULL);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_agrees_at_every_size_and_sign),
      cmocka_unit_test(digit_operations_take_their_sign_from_the_receiver_or_a_flag),
      cmocka_unit_test(bits_are_those_of_twos_complement),
      cmocka_unit_test(shifts_and_searches_work_on_the_magnitude),
      cmocka_unit_test(normalizing_drops_leading_zeros),
      cmocka_unit_test(a_montgomery_product_is_divided_by_the_radix),
      cmocka_unit_test(a_result_beyond_memory_fails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
