// Runs the fuzz target on seeded random inputs, with no libFuzzer.
#include <stdlib.h>

#include "tests/fuzz/image_reader/image_reader_fuzzer.h"
#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"

TEST(damaged_images_are_refused_or_sound) {
  size_t count = getenv("FRESNEL_FULL") != NULL ? 10000 : 300;
  uint64_t generator = 1;
  for (size_t i = 0; i < count; i++) {
    uint8_t edits[24];
    for (size_t j = 0; j < sizeof edits; j++) edits[j] = (uint8_t)world_random(&generator, 256);
    LLVMFuzzerTestOneInput(edits, 8 * (1 + i % 3));
  }
  // Both outcomes must be common, or the edits are not reaching the checks.
  assert_in_range(image_reader_accepted_count, count / 50, count / 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_images_are_refused_or_sound)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
