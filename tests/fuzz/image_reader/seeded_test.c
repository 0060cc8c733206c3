// Runs the fuzz target on seeded random inputs, with no libFuzzer.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/fuzz/image_reader/image_reader_fuzzer.h"
#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"

enum { BATCH_SIZE = 300, FULL_BATCHES = 34 };

static void run_batch(uint64_t generator) {
  for (size_t i = 0; i < BATCH_SIZE; i++) {
    uint8_t edits[24];
    for (size_t j = 0; j < sizeof edits; j++) edits[j] = (uint8_t)world_random(&generator, 256);
    LLVMFuzzerTestOneInput(edits, 8 * (1 + i % 3));
  }
}

// Both outcomes must be common, or the edits are not reaching the checks.
static bool has_both_outcomes(void) {
  return image_reader_accepted_count >= BATCH_SIZE / 50 &&
         image_reader_accepted_count <= BATCH_SIZE / 2;
}

TEST(damaged_images_are_refused_or_sound) {
  // Further batches get a process each, because qemu keeps memory for every heap ever mapped.
  for (uint64_t seed = 2; getenv("FRESNEL_FULL") != NULL && seed <= FULL_BATCHES; seed++) {
    const pid_t child = fork();
    if (child == 0) {
      run_batch(seed);
      _exit(has_both_outcomes() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
  }
  run_batch(1);
  assert_true(has_both_outcomes());
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_images_are_refused_or_sound)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
