// Runs the fuzz target, with no libFuzzer, on seeded random bytes.
#include "tests/fuzz/bytecode/bytecode_fuzzer.h"
#include "tests/unit/unit.h"

enum { ROUNDS = 200000, LONGEST = 24 };

TEST(random_bytes_are_refused_or_decode_to_sound_code) {
  uint64_t random = 1;
  for (size_t round = 0; round < ROUNDS; round++) {
    uint8_t bytes[LONGEST];
    for (size_t i = 0; i < LONGEST; i++) {
      random = random * 6364136223846793005U + 1442695040888963407U;
      bytes[i] = (uint8_t)(random >> 56);
    }
    LLVMFuzzerTestOneInput(bytes, 1 + round % LONGEST);
  }
  assert_true(bytecode_fuzzer_branching_count > ROUNDS / 200);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_bytes_are_refused_or_decode_to_sound_code)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
